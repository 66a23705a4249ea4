import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { atMost } from "../../bash/runtime/waiting.js";
import type { JsonObject } from "../../bash/text/json.js";
import { RefusalError, RelayedError } from "../protocol/errors.js";
import { hasLongIntegers } from "../protocol/exact-numbers.js";
import { lists } from "../protocol/pages.js";
import { errorResult } from "../protocol/results.js";
import {
  type ListKind,
  type Source,
  type SourceCallOptions,
  SourceError,
  type SourceStatus,
  type ToolDefinition,
  type ToolResult,
} from "../protocol/source.js";
import { BackOff } from "./back-off.js";
import { untilAborted } from "./cancellation.js";
import type { Connection } from "./connection.js";
import { ExpiredError, explain } from "./failures.js";
import { IdleTimer } from "./idle-timer.js";
import { Listing } from "./listing.js";
import { refusalText } from "./refusals.js";
import { repairResult } from "./repair-result.js";
import { resolveServer } from "./resolve-server.js";
import { type RootsProvider, rootsFor } from "./roots.js";
import { RootsExchange } from "./roots-exchange.js";
import { Secrets } from "./secrets.js";
import { type ConnectedClient, defaultStartupMs, isConnectedClient, type ServerConfig } from "./server-config.js";
import { mapStrings } from "./variables.js";

export interface SourceSettings {
  /** Starts the server even if its tool list is cached. */
  fresh?: boolean;
  /** Another connection to the same server. This one begins with its list, and starts at its first call. */
  like?: McpSource;
  /** The roots of the client that we serve. */
  roots?: RootsProvider;
  /** Variables of ours that a stdio server gets too, if they are set. */
  inheritEnv?: string[];
}

/** What `mcpsh doctor` shows. It is not for the model. */
export interface Diagnosis {
  protocol?: string;
  startMs?: number;
  /** Entries of the tool list that were not tools. */
  skipped: number;
  /** The end of the server's stderr. */
  log: string;
}

const roundingNotice = "integers above 2^53 in structuredContent may have been rounded by its client.";
const logLength = 8192;
/** A caller waits this long for a retry that is not yet due. */
const patienceMs = 1000;
/** Closing waits this long for lists that are on their way to the cache. */
const lastListsMs = 300;

export function createMcpSource(
  name: string,
  server: ServerConfig | ConnectedClient,
  settings: SourceSettings = {},
): McpSource {
  return new McpSource(name, isConnectedClient(server) ? { client: server } : server, settings);
}

function inheriting(server: ServerConfig, names: string[] = []): ServerConfig {
  const set = names.filter((name) => name in process.env);
  if (!("command" in server) || set.length === 0) return server;
  return { ...server, inheritEnv: [...(server.inheritEnv ?? []), ...set] };
}

/** An MCP server over all of its connections: it starts when needed, and again after a loss. */
export class McpSource implements Source {
  readonly name: string;
  readonly description: string | undefined;
  readonly prefixTools: boolean;
  /** A client or transport that was handed to us writes and parses the JSON itself. */
  readonly takesLongIntegers: boolean;
  status: SourceStatus = { state: "starting" };

  private readonly server: ServerConfig;
  private readonly secrets = new Secrets();
  private readonly listeners = new Set<() => void>();
  private readonly listing: Listing;
  /** Every connection that has not finished closing. */
  private readonly connections = new Set<Connection>();
  /** Set once it is known that there are roots to offer. */
  private roots: RootsProvider | undefined;
  /** Pending until it is known whether there are. */
  private beginning: Promise<void> | undefined;
  private stopFollowingRoots: (() => void) | undefined;
  private live: Connection | undefined;
  private starting: Promise<Connection> | undefined;
  /** Set when no retry can help. */
  private fatal: SourceError | undefined;
  /** Why the last connection ended, until a caller has been told. */
  private loss: string | undefined;
  /** Whether the live connection has had a request from a caller, and so may have state to lose. */
  private hasServed = false;
  private stopping: Promise<void> | undefined;
  private readonly idleTimer: IdleTimer | undefined;
  private readonly retries = new BackOff();
  private log = "";
  private handshake: Pick<Diagnosis, "protocol" | "startMs"> = {};

  constructor(name: string, server: ServerConfig, settings: SourceSettings) {
    this.name = name;
    this.description = server.description;
    this.prefixTools = server.prefixTools ?? true;
    try {
      this.server = resolveServer(inheriting(server, settings.inheritEnv), this.secrets);
    } catch (error) {
      this.server = server;
      this.fatal = this.fail(error);
    }
    this.takesLongIntegers = "command" in server || "url" in server;
    if (server.idleTimeoutMs) this.idleTimer = new IdleTimer(server.idleTimeoutMs, () => this.stopIdle());
    this.listing = new Listing(this.server, this.secrets, () => this.announce());
    if (this.fatal) return;
    const roots = rootsFor(this.server, settings.roots);
    const offered = roots?.offered ?? false;
    const begin = (isOffered: boolean): void => this.begin(isOffered ? roots : undefined, settings);
    if (typeof offered === "boolean") begin(offered);
    else this.beginning = offered.then(begin, () => begin(false));
  }

  get tools(): readonly ToolDefinition[] {
    return this.listing.tools;
  }

  get instructions(): string | undefined {
    return this.listing.about?.instructions;
  }

  get title(): string | undefined {
    return this.listing.about?.title;
  }

  get capabilities(): JsonObject | undefined {
    return this.listing.about?.capabilities;
  }

  get diagnosis(): Diagnosis {
    // The first line of a full log may begin in the middle of a secret.
    const log = this.log.length < logLength ? this.log : this.log.replace(/.*/, "");
    const { skipped } = this.listing;
    return { ...this.handshake, skipped, log: this.secrets.hideAll(log).trim() };
  }

  get isStale(): boolean {
    return this.listing.isStale;
  }

  async listed(): Promise<void> {
    if (this.beginning) await this.beginning;
    const { state } = this.status;
    if (state === "starting") await this.starting?.catch(() => {});
    else if (this.live) {
      this.listing.refreshIfOld(this.live);
      await this.relisted();
    } else if (!this.starting && this.retries.waitMs <= 0 && (state === "failed" || this.isStale)) {
      // A source with no tools gets no call, so this is its only way back.
      await atMost(patienceMs, this.connect());
    }
  }

  async call(tool: ToolDefinition, args: JsonObject, options: SourceCallOptions): Promise<ToolResult> {
    try {
      const answer = await this.using(this.send("tools/call", { name: tool.name, arguments: args }, options, tool));
      const repaired = repairResult(answer);
      const result = repaired instanceof Promise ? await repaired : repaired;
      if (this.mayHaveRounded(result)) options.onNotice?.(`${this.name}: ${roundingNotice}`);
      // If the call changed the tool list, the script's next command must see the new one.
      if (this.listing.refreshing) await this.relisted();
      return result.isError ? mapStrings(result, (text) => this.secrets.hideCredentials(text)) : result;
    } catch (error) {
      return this.refusal(error, options);
    }
  }

  request(method: string, params: JsonObject, options: SourceCallOptions): Promise<JsonObject> {
    return this.using(this.send(method, params, options)).catch((error: unknown) => this.refusal(error, options));
  }

  async list(kind: ListKind, signal: AbortSignal): Promise<JsonObject[]> {
    const read = async (): Promise<JsonObject[]> => {
      await this.listed();
      const { about, others } = this.listing;
      if (about && !about.capabilities[lists[kind].capability]) return [];
      const known = this.live ? undefined : others.known[kind];
      return known ?? this.using(others.load(this.live ?? (await this.connect()), kind));
    };
    return untilAborted(read(), signal, { sent: false }).catch((error) => Promise.reject(this.presentable(error)));
  }

  onListChange(listener: (kind: ListKind) => void): () => void {
    const { listeners } = this.listing.others;
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.fatal = new SourceError("the shell is closed", { sent: false });
    this.live = undefined;
    this.stopFollowingRoots?.();
    const { refreshing } = this.listing.others;
    if (refreshing) await atMost(lastListsMs, refreshing);
    await Promise.all([...this.connections].map((connection) => connection.close(this.fatal)));
    await this.listing.saved;
  }

  private begin(roots: RootsProvider | undefined, { fresh, like }: SourceSettings): void {
    this.beginning = undefined;
    this.roots = roots;
    if (this.fatal) return;
    if (like) this.listing.adopt(like.listing);
    if (like || (!fresh && this.listing.loadCached(roots !== undefined))) this.setStatus({ state: "idle" });
    else this.connect().catch(() => {});
    if (!roots) return;
    const compare = (): unknown =>
      this.listing.roots &&
      roots.list().then(
        (now) => this.listing.compareRoots(now),
        () => {},
      );
    this.stopFollowingRoots = roots.onChange(compare);
    compare();
  }

  private async send(
    method: string,
    params: JsonObject,
    options: SourceCallOptions,
    tool?: ToolDefinition,
  ): Promise<JsonObject> {
    for (let isRetry = false; ; isRetry = true) {
      const connection = this.live ?? (await untilAborted(this.connect(), options.signal, { sent: false }));
      const { roots } = connection;
      while (roots?.settling) await untilAborted(roots.settling, options.signal, { sent: false });
      if (this.loss)
        options.onNotice?.(`${this.name} was reconnected because ${this.loss}. Its earlier state is lost.`);
      this.loss = undefined;
      this.hasServed = true;
      this.listing.refreshIfOld(connection);
      if (tool) this.checkCurrent(tool);
      try {
        const answer = await connection.request(method, params, options, tool);
        this.retries.succeeded();
        return answer;
      } catch (error) {
        if (isRetry || !(error instanceof ExpiredError)) throw error;
      }
    }
  }

  private async relisted(): Promise<void> {
    if (this.listing.refreshing) await atMost(patienceMs, this.listing.refreshing);
  }

  /** The arguments and the policy were checked against `tool`, which may have come from the disk cache. */
  private checkCurrent(tool: ToolDefinition): void {
    const current = this.listing.find(tool.name);
    if (current === tool) return;
    if (!current) throw new SourceError("it no longer has this tool", { sent: false, fix: "Run help for its tools." });
    if (isDeepStrictEqual([current.inputSchema, current.annotations], [tool.inputSchema, tool.annotations])) return;
    throw new SourceError("the tool has changed since it was listed", { sent: false, fix: "Run the command again." });
  }

  private mayHaveRounded({ structuredContent }: ToolResult): boolean {
    return !this.takesLongIntegers && hasLongIntegers(JSON.stringify(structuredContent) ?? "");
  }

  private connect(): Promise<Connection> {
    this.starting ??= this.using(this.start()).finally(() => {
      this.starting = undefined;
    });
    return this.starting;
  }

  private async start(): Promise<Connection> {
    const { Connection } = await import("./connection.js");
    // A second copy of a server may find the first one's files locked.
    await Promise.all([this.beginning, this.stopping]);
    await this.backOff();
    if (this.fatal) throw this.fatal;
    const connection: Connection = new Connection(this.server, {
      name: this.name,
      secrets: this.secrets,
      protocol: this.server.protocol,
      legacy: this.listing.about?.legacy ?? false,
      roots: this.roots && new RootsExchange(this.roots),
      log: (text) => {
        this.log = (this.log + text).slice(-logLength);
      },
      onListChanged: (subject) =>
        subject === "tools" ? this.listing.refresh(connection) : this.listing.others.refresh(connection, subject),
      onLost: (cause) => this.lose(connection, cause),
    });
    this.connections.add(connection);
    connection.signal.addEventListener("abort", () =>
      connection.close().then(() => this.connections.delete(connection)),
    );
    await this.open(connection);
    this.live = connection;
    this.hasServed = false;
    this.listing.prefetch(connection);
    this.setStatus({ state: "ready" });
    return connection;
  }

  private async open(connection: Connection): Promise<void> {
    const { startupTimeoutMs = defaultStartupMs } = this.server;
    const fix = 'Check that it is an MCP server, or raise its "startupTimeoutMs".';
    const silence = new SourceError(`no answer within ${startupTimeoutMs / 1000} s`, { sent: false, fix });
    const timer = setTimeout(() => connection.close(silence), startupTimeoutMs);
    const began = performance.now();
    try {
      await connection.open();
      await this.listing.load(connection);
      // Some servers add tools right after the handshake.
      await this.listing.refreshing;
      connection.signal.throwIfAborted();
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
    const { waitMs } = this.retries;
    if (waitMs <= 0 || this.fatal) return;
    if (waitMs <= patienceMs) return sleep(waitMs);
    const { cause = this.loss, fix = "" } = this.status.state === "failed" ? this.status : {};
    throw new SourceError(`${cause}`, {
      sent: false,
      fix: `${fix} The next try is in ${Math.ceil(waitMs / 1000)} s.`.trim(),
    });
  }

  private stopIdle(): void {
    const { live } = this;
    if (!live) return;
    this.live = undefined;
    if (this.hasServed) this.loss = "it was idle";
    this.stopping = live.close();
    this.setStatus({ state: "idle" });
  }

  /** Keeps the server from being stopped as idle until the work is over. */
  private using<T>(work: Promise<T>): Promise<T> {
    return this.idleTimer?.during(work) ?? work;
  }

  private lose(connection: Connection, cause: string): void {
    if (this.live !== connection) return;
    this.live = undefined;
    this.loss = cause;
    this.retries.failed();
    this.setStatus({ state: "idle" });
  }

  private fail(error: unknown): SourceError {
    const { message, fix } = this.presentable(error);
    this.retries.failed();
    this.setStatus({ state: "failed", cause: message, fix });
    return new SourceError(message, { sent: false, fix });
  }

  /** An error that the server answered with is a result; any other is thrown. */
  private async refusal(error: unknown, options: SourceCallOptions): Promise<ToolResult> {
    if (!(error instanceof RefusalError)) throw this.presentable(error);
    return errorResult(await refusalText(error, options, (text) => this.secrets.hideCredentials(text)));
  }

  private presentable(error: unknown): SourceError {
    const failure = explain(error);
    const { message, sent, fix } = failure;
    const safe =
      failure instanceof RelayedError ? this.secrets.hideAll(message) : this.secrets.hideCredentials(message);
    return new SourceError(safe.replace(/\s+/g, " ").slice(0, 300), { sent, fix });
  }

  private setStatus(status: SourceStatus): void {
    this.status = status;
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
