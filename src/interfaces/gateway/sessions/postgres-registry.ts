import { LRUCache } from "lru-cache";
import type { Budget } from "../../../bash/runtime/budget.js";
import type { GatewaySettings } from "../../config/gateway-schema.js";
import type { Engine } from "../../library/engine.js";
import { KeyedMutex } from "../../storage/keyed-mutex.js";
import type { Query } from "../../storage/postgres/database.js";
import type { PostgresStore } from "../../storage/postgres/store.js";
import { StoreError } from "../../storage/store.js";
import { idleRoom } from "../limits/admission.js";
import { isAlive, Presence } from "./presence.js";
import type { NewSession, Registry, SessionRecord, Turn } from "./registry.js";
import type { Relay } from "./relay.js";
import { StoredSession } from "./stored-session.js";

interface Place {
  queue: string[];
  revision: number;
}

const longestPollMs = 100;
/** A ticket is `REPLICA:CALL`. Those of dead replicas do not count. */
const liveQueue = `array(select ticket from unnest(queue) with ordinality as tickets (ticket, place)
  where ${isAlive("split_part(ticket, ':', 1)::int")} order by place)`;

/**
 * Sessions that every replica can serve. Each row has a queue of tickets, and a call runs when its ticket
 * is first, so calls keep their order across replicas and none holds a connection while it runs.
 */
export class PostgresRegistry implements Registry {
  private readonly engine: Engine;
  private readonly store: PostgresStore;
  private readonly query: Query;
  private readonly presence: Presence;
  private readonly copies: LRUCache<string, StoredSession>;
  private readonly arrivals = new KeyedMutex();
  private readonly turns = new KeyedMutex();
  /** Tickets that could not be handed in, with their sessions. */
  private readonly abandoned = new Map<string, string>();

  constructor(engine: Engine, store: PostgresStore, relay: Relay, settings: GatewaySettings) {
    this.engine = engine;
    this.store = store;
    this.query = store.database.query;
    this.presence = new Presence(store.database, relay);
    this.copies = new LRUCache({
      max: 2000,
      ttl: settings.sessionIdleMs,
      maxSize: idleRoom(settings),
      sizeCalculation: ({ session }) => session.workspace.size,
    });
  }

  async create({ id, owner, capabilities, provisional }: NewSession): Promise<boolean> {
    const sql = "insert into mcpsh_sessions values ($1, $2, $3, $4) on conflict do nothing returning id";
    return (await this.query(sql, id, owner, JSON.stringify(capabilities), provisional)).length > 0;
  }

  async find(id: string): Promise<SessionRecord | undefined> {
    const sql = "update mcpsh_sessions set used_at = now() where id = $1 returning capabilities, skills";
    const [row] = await this.query<Record<keyof SessionRecord, string>>(sql, id);
    return row && { capabilities: JSON.parse(row.capabilities), skills: JSON.parse(row.skills) };
  }

  async enter(id: string, wait: Budget, isReturn: boolean): Promise<Turn | undefined> {
    const ticket = `${await wait.race(this.presence.number())}:${crypto.randomUUID()}`;
    const join = `update mcpsh_sessions set queue = queue || $2::text, used_at = now(),
      provisional = provisional and not $3 where id = $1 returning queue, revision`;
    const joined = this.arrivals.run(id, () => this.query<Place>(join, id, ticket, isReturn));
    const settled = joined.catch(() => {});
    let endTurn: (() => void) | undefined;
    try {
      // Only this replica's first call of the session asks the database whether it is its turn.
      endTurn = await this.turns.enter(id, wait);
      const revision = await this.awaitTurn(id, ticket, await wait.race(joined), wait);
      if (revision === undefined) return void endTurn();
      const copy = await wait.race(this.copyAt(id, revision));
      return { session: copy.session, leave: () => this.leave(id, ticket, copy).finally(endTurn) };
    } catch (error) {
      void settled.then(() => this.handIn(id, ticket));
      endTurn?.();
      throw error;
    }
  }

  async count(owner: string): Promise<{ all: number; own: number }> {
    const sql = "select count(*)::int as all, count(*) filter (where owner = $1)::int as own from mcpsh_sessions";
    return (await this.query(sql, owner))[0] as { all: number; own: number };
  }

  async end(id: string): Promise<void> {
    await this.endWhere("id = $1", id);
  }

  async endProvisional(owner: string): Promise<boolean> {
    const oldest = `select id from mcpsh_sessions where owner = $1 and provisional and revision > 0 and queue = '{}'
      order by used_at limit 1 for update skip locked`;
    return (await this.endWhere(`id = (${oldest})`, owner)).length > 0;
  }

  async endIdle(idleMs: number): Promise<string[]> {
    this.copies.purgeStale();
    await this.check();
    await this.store.audit.flush();
    for (const [ticket, id] of this.abandoned) await this.handIn(id, ticket);
    return this.endWhere(`used_at < now() - $1 * interval '1 ms' and ${liveQueue} = '{}'`, idleMs);
  }

  async check(): Promise<void> {
    await this.presence.number();
  }

  close(): Promise<void> {
    return this.presence.close();
  }

  /** Gives the session's revision, unless it has ended. */
  private async awaitTurn(id: string, ticket: string, [joined]: Place[], wait: Budget): Promise<number | undefined> {
    const poll = `update mcpsh_sessions set queue = ${liveQueue} where id = $1 returning queue, revision`;
    let row = joined;
    for (let pauseMs = 0; row && row.queue[0] !== ticket; pauseMs = Math.min(2 * pauseMs + 2, longestPollMs)) {
      if (!row.queue.includes(ticket)) throw this.lostTouch();
      if (pauseMs > 0) await wait.sleep(pauseMs);
      [row] = await wait.race(this.query<Place>(poll, id));
    }
    return row?.revision;
  }

  /** The copy leaves the cache until its call has been saved, so that a failure leaves no doubtful one there. */
  private async copyAt(id: string, revision: number): Promise<StoredSession> {
    const cached = this.copies.get(id);
    this.copies.delete(id);
    if (cached?.revision === revision) return cached;
    const [row] = await this.query<{ state: string | null }>("select state from mcpsh_sessions where id = $1", id);
    const state = row?.state ?? null;
    const copy = cached ?? new StoredSession(this.engine, this.store, id, state);
    await copy.catchUp(state);
    return copy;
  }

  private async leave(id: string, ticket: string, copy: StoredSession): Promise<void> {
    try {
      const state = await copy.save();
      const [row] = await this.query<Place>(
        `update mcpsh_sessions set queue = queue[2:], used_at = now(), revision = revision + 1,
           state = coalesce($3, state), skills = $4
         where id = $1 and queue[1] = $2 returning revision`,
        ...[id, ticket, state, JSON.stringify(copy.session.workspace.grants.skills)],
      );
      if (!row) {
        // Saving has brought back the files of a session that ended meanwhile.
        await this.query("delete from mcpsh_volumes where id = $1 and id not in (select id from mcpsh_sessions)", id);
        throw new StoreError("the session was ended, or another replica took it over");
      }
      copy.revision = row.revision;
      this.copies.set(id, copy);
    } catch (error) {
      void this.handIn(id, ticket);
      throw error;
    }
    await this.store.audit.flush();
  }

  private lostTouch(): StoreError {
    void this.presence.reset();
    return new StoreError("the connection to the database was lost");
  }

  /** It never rejects. A ticket that stays behind is tried again, since it holds up its session. */
  private async handIn(id: string, ticket: string): Promise<void> {
    await this.query("update mcpsh_sessions set queue = array_remove(queue, $2) where id = $1", id, ticket).then(
      () => this.abandoned.delete(ticket),
      () => this.abandoned.set(ticket, id),
    );
  }

  private async endWhere(condition: string, value: unknown): Promise<string[]> {
    const ended = await this.query<{ id: string }>(
      `with ended as (delete from mcpsh_sessions where ${condition} returning id),
         files as (delete from mcpsh_volumes where id in (select id from ended))
       select id from ended`,
      value,
    );
    for (const { id } of ended) this.copies.delete(id);
    return ended.map(({ id }) => id);
  }
}
