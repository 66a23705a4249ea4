import { LRUCache } from "lru-cache";
import type { Budget } from "../../../../bash/runtime/budget.js";
import type { GatewaySettings } from "../../../config/gateway-schema.js";
import type { Engine } from "../../../library/engine.js";
import { KeyedMutex } from "../../../storage/keyed-mutex.js";
import type { PostgresStore } from "../../../storage/postgres/store.js";
import { PostgresVolume } from "../../../storage/postgres/volume.js";
import { NoAnswerError, StoreError, unconfirmed } from "../../../storage/store.js";
import { maxIdleSize } from "../../limits/admission.js";
import type { ForwardedTurn, NewSession, Registry, SessionRecord, SessionTurn, TurnRequest } from "../registry.js";
import type { Relay } from "../relay.js";
import { JobSessions } from "./job-sessions.js";
import { Presence } from "./presence.js";
import { SessionTable } from "./session-table.js";
import { StoredSession } from "./stored-session.js";
import { type QueueState, TicketQueues } from "./ticket-queues.js";

const longestPollMs = 100;
const declaredDead = "its replica lost touch with the database";

/**
 * Sessions that every replica can serve. Each row has a queue of tickets, and a call runs when its ticket
 * is first, so calls keep their order across replicas and none holds a connection while it runs.
 */
export class PostgresRegistry implements Registry {
  private readonly engine: Engine;
  private readonly store: PostgresStore;
  private readonly table: SessionTable;
  private readonly queues: TicketQueues;
  private readonly presence: Presence;
  private readonly copies: LRUCache<string, StoredSession>;
  private readonly withJobs: JobSessions;
  /** This replica's number (see `Presence`), as of its last ticket. */
  private number = 0;
  private readonly joins = new KeyedMutex();
  private readonly turns = new KeyedMutex();
  /** Tickets that could not be removed from their queues, each with its session's id. */
  private readonly abandoned = new Map<string, string>();

  constructor(engine: Engine, store: PostgresStore, relay: Relay, settings: GatewaySettings) {
    this.engine = engine;
    this.store = store;
    this.table = new SessionTable(store.database.query);
    this.queues = new TicketQueues(store.database.query);
    this.presence = new Presence(store.database, relay);
    this.withJobs = new JobSessions(this, relay, settings.sessionIdleMs);
    this.copies = new LRUCache({
      max: 2000,
      ttl: settings.sessionIdleMs,
      maxSize: maxIdleSize(settings),
      sizeCalculation: ({ session }) => session.workspace.size,
    });
  }

  create(session: NewSession): Promise<boolean> {
    return this.table.insert(session);
  }

  find(id: string): Promise<SessionRecord | undefined> {
    return this.table.touch(id);
  }

  /** A session that was used here recently cannot have expired, which saves a query. */
  async has(id: string): Promise<boolean> {
    return this.copies.getRemainingTTL(id) > this.copies.ttl / 2 || (await this.find(id)) !== undefined;
  }

  renameFormer(formerId: string, id: string): Promise<boolean> {
    return this.table.rename(formerId, id);
  }

  async enter(request: TurnRequest, wait: Budget): Promise<SessionTurn | undefined> {
    const { id } = request;
    this.number = await wait.race(this.presence.number());
    const ticket = `${this.number}:${crypto.randomUUID()}`;
    const joined = this.joins.run(id, () => this.queues.join(request, ticket));
    const settled = joined.catch(() => {});
    let endTurn: (() => void) | undefined;
    try {
      // Calls of one session queue in this process too, so that only the first of them polls the database.
      endTurn = await this.turns.enter(id, wait);
      const place = await this.awaitTurn(request, ticket, await wait.race(joined), wait);
      if (!place) {
        this.forget([id]);
        return void endTurn();
      }
      const copy = await wait.race(this.copyAt(id, place.revision));
      const { session, host } = copy;
      const workspaceRevision = place.workspaceRevision ?? undefined;
      if (host === undefined || host === this.number || !(await wait.race(this.table.isAlive(host))))
        return { session, workspaceRevision, leave: () => this.leave(id, ticket, copy).finally(endTurn) };
      this.copies.set(id, copy);
      const forwarded = { id, ticket, host, revision: place.revision, workspaceRevision };
      return { session, forwarded, leave: () => this.dropTicket(id, ticket).then(() => endTurn?.()) };
    } catch (error) {
      void settled.then(() => this.dropTicket(id, ticket));
      endTurn?.();
      throw error;
    }
  }

  isHost({ host }: ForwardedTurn): boolean {
    return host === this.number;
  }

  /** The forwarding replica's ticket is first in the queue, so no call here is using the session. */
  async enterForwarded({ id, ticket, revision, workspaceRevision }: ForwardedTurn): Promise<SessionTurn> {
    const copy = await this.copyAt(id, revision);
    return { session: copy.session, workspaceRevision, leave: () => this.leave(id, ticket, copy) };
  }

  count(owner: string): Promise<{ all: number; own: number }> {
    return this.table.count(owner);
  }

  async end(id: string): Promise<void> {
    this.forget(await this.table.delete(id));
  }

  async endProvisional(owner: string): Promise<boolean> {
    return this.forget(await this.table.deleteOldestProvisional(owner)).length > 0;
  }

  async endIdle(idleMs: number): Promise<string[]> {
    this.copies.purgeStale();
    await this.check();
    await this.store.audit.flush();
    for (const [ticket, id] of this.abandoned) await this.dropTicket(id, ticket);
    return this.forget(await this.table.deleteIdle(idleMs));
  }

  async check(): Promise<void> {
    await this.presence.number();
  }

  async close(): Promise<void> {
    await this.engine.jobSlots.ended();
    await this.withJobs.close();
    await this.presence.close();
  }

  /** Gives nothing if the session has ended. */
  private async awaitTurn(
    request: TurnRequest,
    ticket: string,
    joined: QueueState | undefined,
    wait: Budget,
  ): Promise<QueueState | undefined> {
    let place = joined;
    for (let pauseMs = 0; place && place.queue[0] !== ticket; pauseMs = Math.min(2 * pauseMs + 2, longestPollMs)) {
      if (!place.queue.includes(ticket)) throw this.connectionLost();
      if (pauseMs > 0) await wait.sleep(pauseMs);
      place = await wait.race(this.queues.poll(request, ticket));
    }
    return place;
  }

  /**
   * The session at `revision`. It is out of the cache until its call is saved, so a failed save leaves no wrong copy.
   */
  private async copyAt(id: string, revision: number): Promise<StoredSession> {
    let cached = this.withJobs.get(id) ?? this.copies.get(id);
    this.copies.delete(id);
    if (cached?.revision === revision) return cached;
    const state = await this.table.state(id);
    if (this.withJobs.get(id)?.isDeclaredDeadIn(state)) {
      this.withJobs.release(id, declaredDead);
      cached = undefined;
    }
    const copy = cached ?? new StoredSession(this.engine, this.store, id, state);
    await copy.catchUp(state, revision);
    return copy;
  }

  private async leave(id: string, ticket: string, copy: StoredSession): Promise<void> {
    const audited = this.store.audit.flush();
    try {
      if (await this.save(id, ticket, copy)) copy.revision++;
      else await this.dropTicket(id, ticket);
      this.copies.set(id, copy);
      if (copy.host === undefined) this.withJobs.release(id);
      else this.withJobs.hold(id, copy);
    } catch (error) {
      copy.forgetSave();
      if (copy.session.workspace.jobs.isRunning) this.withJobs.hold(id, copy);
      if (copy.mayBeUnsaved) this.withJobs.release(id, declaredDead);
      const wasSaved = this.dropTicket(id, ticket);
      if (!(error instanceof NoAnswerError) || (await wasSaved) === false) throw error;
      if ((await wasSaved) === undefined) throw unconfirmed(error);
    }
    await audited;
  }

  /** Saves the row and the files together or not at all, and ends the turn. Tells whether there was anything to save. */
  private async save(id: string, ticket: string, copy: StoredSession): Promise<boolean> {
    const changes = copy.changes(this.number);
    const saveRow = async (table: SessionTable): Promise<void> => {
      if (await table.save(id, ticket, changes)) return;
      throw new StoreError("the session was ended, or another replica took it over");
    };
    if (copy.files.hasChanges()) {
      await this.store.database.transaction(async (query) => {
        // The row first, as when a session is deleted, or the two could deadlock.
        await saveRow(new SessionTable(query));
        await copy.files.saveIn(await PostgresVolume.lock(query, id));
        copy.mayBeUnsaved = true;
      });
      copy.mayBeUnsaved = false;
    } else if (changes.state !== null) await saveRow(this.table);
    else return false;
    return true;
  }

  private connectionLost(): StoreError {
    void this.presence.reset();
    return new StoreError("the connection to the database was lost");
  }

  /**
   * Removes the ticket from its queue. Tells whether its call was saved, or nothing if the database did not answer. In
   * that case `endIdle` tries again, since the ticket blocks its session.
   */
  private async dropTicket(id: string, ticket: string): Promise<boolean | undefined> {
    const wasSaved = await this.queues.leave(id, ticket).then(
      (state) => state?.saved === true,
      () => undefined,
    );
    if (wasSaved === undefined) this.abandoned.set(ticket, id);
    else this.abandoned.delete(ticket);
    return wasSaved;
  }

  private forget(ids: string[]): string[] {
    for (const id of ids) {
      this.copies.delete(id);
      this.withJobs.release(id);
    }
    return ids;
  }
}
