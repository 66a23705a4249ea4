import { setTimeout as sleep } from "node:timers/promises";
import { SourceError, type SourceStatus } from "../protocol/source.js";
import type { Connection } from "./connection.js";
import { publicError } from "./failures.js";
import { IdleTimer } from "./idle-timer.js";
import type { SourceListing } from "./listing.js";
import type { RootsProvider } from "./roots.js";
import { RootsExchange } from "./roots-exchange.js";
import type { Secrets } from "./secrets.js";
import { defaultStartupMs, type ServerConfig } from "./server-config.js";

/** What `mcpsh doctor` shows. It is not for the model. */
export interface Diagnosis {
  protocol?: string;
  startMs?: number;
  /** Entries of the tool list that were not tools. */
  skipped: number;
  /** The end of the server's stderr. */
  log: string;
}

export interface SupervisedServer {
  readonly name: string;
  readonly server: ServerConfig;
  readonly secrets: Secrets;
  readonly listing: SourceListing;
  onStatusChange(): void;
}

/** A caller waits this long for a retry that is not yet due. */
export const patienceMs = 1000;
const longestBackOffMs = 30_000;
const logLength = 8192;

/** Keeps one server running: starts it when needed, again after a loss, and stops it when it is idle. */
export class Supervisor {
  status: SourceStatus = { state: "starting" };
  live: Connection | undefined;
  starting: Promise<Connection> | undefined;
  /** What each new connection offers. */
  roots: RootsProvider | undefined;
  /** Set when no retry can help. */
  fatal: SourceError | undefined;

  private readonly supervised: SupervisedServer;
  /** Every connection that has not finished closing. */
  private readonly connections = new Set<Connection>();
  private readonly idleTimer: IdleTimer | undefined;
  private stopping: Promise<void> | undefined;
  /** Why the last connection ended, until a caller has been told. */
  private loss: string | undefined;
  /** Whether the live connection has had a caller's request, and so may have state to lose. */
  private hasServed = false;
  private failures = 0;
  private retryAt = 0;
  private log = "";
  private handshake: Pick<Diagnosis, "protocol" | "startMs"> = {};

  constructor(supervised: SupervisedServer) {
    this.supervised = supervised;
    const { idleTimeoutMs } = supervised.server;
    if (idleTimeoutMs) this.idleTimer = new IdleTimer(idleTimeoutMs, () => this.stopIdle());
  }

  get diagnosis(): Diagnosis {
    const { listing, secrets } = this.supervised;
    // The first line of a full log may begin in the middle of a secret.
    const log = this.log.length < logLength ? this.log : this.log.replace(/.*/, "");
    return { ...this.handshake, skipped: listing.skipped, log: secrets.hideAll(log).trim() };
  }

  get mayStart(): boolean {
    return !this.starting && Date.now() >= this.retryAt;
  }

  connect(): Promise<Connection> {
    this.starting ??= this.using(this.start()).finally(() => {
      this.starting = undefined;
    });
    return this.starting;
  }

  /** Keeps the server from being stopped as idle until the work is over. */
  using<T>(work: Promise<T>): Promise<T> {
    return this.idleTimer?.during(work) ?? work;
  }

  /** Call it before each request. It gives the reason, once, if the server's state was lost since the last. */
  takeLoss(): string | undefined {
    const { loss } = this;
    this.loss = undefined;
    this.hasServed = true;
    return loss;
  }

  succeeded(): void {
    this.failures = 0;
  }

  fail(error: unknown): SourceError {
    const { message, fix } = publicError(error, this.supervised.secrets);
    this.countFailure();
    this.setStatus({ state: "failed", cause: message, fix });
    return new SourceError(message, { sent: false, fix });
  }

  setStatus(status: SourceStatus): void {
    this.status = status;
    this.supervised.onStatusChange();
  }

  async close(): Promise<void> {
    const { live } = this;
    this.fatal = new SourceError("the shell is closed", { sent: false });
    this.live = undefined;
    if (live) await this.supervised.listing.finishFetching(live);
    await Promise.all([...this.connections].map((connection) => connection.close(this.fatal)));
  }

  private async start(): Promise<Connection> {
    const { name, server, secrets, listing } = this.supervised;
    const { Connection } = await import("./connection.js");
    // A second copy of a server may find the first one's files locked.
    await this.stopping;
    await this.backOff();
    if (this.fatal) throw this.fatal;
    const connection: Connection = new Connection(server, {
      name,
      secrets,
      protocol: server.protocol,
      legacy: listing.about?.legacy ?? false,
      roots: this.roots && new RootsExchange(this.roots),
      log: (text) => {
        this.log = (this.log + text).slice(-logLength);
      },
      onListChanged: (subject) =>
        subject === "tools" ? listing.refresh(connection) : listing.others.refresh(connection, subject),
      onLost: (cause) => this.lose(connection, cause),
    });
    this.connections.add(connection);
    connection.signal.addEventListener("abort", () =>
      connection.close().then(() => this.connections.delete(connection)),
    );
    await this.open(connection);
    this.live = connection;
    this.hasServed = false;
    listing.fetchOthersSoon(connection);
    this.setStatus({ state: "ready" });
    return connection;
  }

  private async open(connection: Connection): Promise<void> {
    const { server, listing } = this.supervised;
    const { startupTimeoutMs = defaultStartupMs } = server;
    const fix = 'Check that it is an MCP server, or raise its "startupTimeoutMs".';
    const silence = new SourceError(`no answer within ${startupTimeoutMs / 1000} s`, { sent: false, fix });
    const timer = setTimeout(() => connection.close(silence), startupTimeoutMs);
    const began = performance.now();
    try {
      await connection.open();
      await listing.load(connection);
      // Some servers add tools right after the handshake.
      await listing.refreshing;
      connection.signal.throwIfAborted();
      if (this.fatal) throw this.fatal;
      const protocol = connection.client.getNegotiatedProtocolVersion?.();
      this.handshake = { protocol, startMs: Math.round(performance.now() - began) };
    } catch (error) {
      const { reason } = connection.signal;
      void connection.close();
      throw this.fatal ?? this.fail(reason instanceof SourceError ? reason : error);
    } finally {
      clearTimeout(timer);
    }
  }

  private async backOff(): Promise<void> {
    const waitMs = this.retryAt - Date.now();
    if (waitMs <= 0 || this.fatal) return;
    if (waitMs <= patienceMs) return sleep(waitMs);
    const { cause = this.loss, fix = "" } = this.status.state === "failed" ? this.status : {};
    throw new SourceError(`${cause}`, {
      sent: false,
      fix: `${fix} The next try is in ${Math.ceil(waitMs / 1000)} s.`.trim(),
    });
  }

  /** The first failure is retried at once, and later ones after 0.25 s, 0.5 s and so on. */
  private countFailure(): void {
    this.retryAt = Date.now() + (this.failures === 0 ? 0 : Math.min(125 * 2 ** this.failures, longestBackOffMs));
    this.failures++;
  }

  private stopIdle(): void {
    const { live } = this;
    if (!live) return;
    this.live = undefined;
    if (this.hasServed) this.loss = "it was idle";
    this.stopping = live.close();
    this.setStatus({ state: "idle" });
  }

  private lose(connection: Connection, cause: string): void {
    if (this.live !== connection) return;
    this.live = undefined;
    this.loss = cause;
    this.countFailure();
    this.supervised.listing.connectionLost();
    this.setStatus({ state: "idle" });
  }
}
