import { isDeepStrictEqual } from "node:util";
import { atMost } from "../../bash/runtime/waiting.js";
import type { JsonObject } from "../../bash/text/json.js";
import { RefusalError } from "../protocol/errors.js";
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
import { untilAborted } from "./cancellation.js";
import type { Connection } from "./connection.js";
import { ExpiredError, publicError } from "./failures.js";
import { SourceListing } from "./listing.js";
import { refusalText } from "./refusals.js";
import { repairResult } from "./repair-result.js";
import { resolveServer } from "./resolve-server.js";
import { type RootsProvider, rootsFor } from "./roots.js";
import { Secrets } from "./secrets.js";
import type { ServerConfig } from "./server-config.js";
import { type Diagnosis, patienceMs, Supervisor } from "./supervisor.js";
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

const roundingNotice = "integers above 2^53 in structuredContent may have been rounded by its client.";

function inheriting(server: ServerConfig, names: string[] = []): ServerConfig {
  const set = names.filter((name) => name in process.env);
  if (!("command" in server) || set.length === 0) return server;
  return { ...server, inheritEnv: [...(server.inheritEnv ?? []), ...set] };
}

/** An MCP server as a source, over all of its connections. */
export class McpSource implements Source {
  readonly name: string;
  readonly description: string | undefined;
  readonly prefixTools: boolean;
  /** A client or transport that was handed to us writes and parses the JSON itself. */
  readonly takesLongIntegers: boolean;

  private readonly secrets = new Secrets();
  private readonly listeners = new Set<() => void>();
  private readonly listing: SourceListing;
  private readonly supervisor: Supervisor;
  /** Pending until it is known whether there are roots to offer. */
  private beginning: Promise<void> | undefined;
  private stopFollowingRoots: (() => void) | undefined;

  constructor(name: string, given: ServerConfig, settings: SourceSettings = {}) {
    const { secrets } = this;
    this.name = name;
    this.description = given.description;
    this.prefixTools = given.prefixTools ?? true;
    this.takesLongIntegers = "command" in given || "url" in given;
    let server = given;
    let fault: unknown;
    try {
      server = resolveServer(inheriting(given, settings.inheritEnv), secrets);
    } catch (error) {
      fault = error;
    }
    const announce = (): void => {
      for (const listener of this.listeners) listener();
    };
    this.listing = new SourceListing(server, secrets, announce);
    this.supervisor = new Supervisor({ name, server, secrets, listing: this.listing, onStatusChange: announce });
    if (fault) {
      this.supervisor.fatal = this.supervisor.fail(fault);
      return;
    }
    const roots = rootsFor(server, settings.roots);
    const offered = roots?.offered ?? false;
    const begin = (isOffered: boolean): void => this.begin(isOffered ? roots : undefined, settings);
    if (typeof offered === "boolean") begin(offered);
    else this.beginning = offered.then(begin, () => begin(false));
  }

  get status(): SourceStatus {
    return this.supervisor.status;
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
    return this.supervisor.diagnosis;
  }

  get isStale(): boolean {
    return this.listing.isStale;
  }

  async listed(): Promise<void> {
    if (this.beginning) await this.beginning;
    const { status, live, starting, mayStart } = this.supervisor;
    if (status.state === "starting") await starting?.catch(() => {});
    else if (live) {
      this.listing.refreshIfOld(live);
      if (this.listing.refreshing) await atMost(patienceMs, this.listing.refreshing);
    } else if (mayStart && (status.state === "failed" || this.isStale)) {
      // Retries here too, since a failed source has no tools, and so no call would ever start it.
      await atMost(patienceMs, this.supervisor.connect());
    }
  }

  async call(tool: ToolDefinition, args: JsonObject, options: SourceCallOptions): Promise<ToolResult> {
    try {
      const answer = await this.supervisor.using(
        this.send("tools/call", { name: tool.name, arguments: args }, options, tool),
      );
      const repaired = repairResult(answer);
      const result = repaired instanceof Promise ? await repaired : repaired;
      if (this.mayHaveRounded(result)) options.onNotice?.(`${this.name}: ${roundingNotice}`);
      // If the call changed the tool list, the script's next command must see the new one.
      if (this.listing.refreshing) await atMost(patienceMs, this.listing.refreshing);
      return result.isError ? mapStrings(result, (text) => this.secrets.hideCredentials(text)) : result;
    } catch (error) {
      return this.refusal(error, options);
    }
  }

  request(method: string, params: JsonObject, options: SourceCallOptions): Promise<JsonObject> {
    return this.supervisor
      .using(this.send(method, params, options))
      .catch((error: unknown) => this.refusal(error, options));
  }

  async list(kind: ListKind, signal: AbortSignal): Promise<JsonObject[]> {
    const read = async (): Promise<JsonObject[]> => {
      await this.listed();
      const { about, others } = this.listing;
      if (about && !about.capabilities[lists[kind].capability]) return [];
      const known = this.supervisor.live ? undefined : others.known[kind];
      return known ?? this.supervisor.using(others.load(await this.connect(), kind));
    };
    return untilAborted(read(), signal, { sent: false }).catch((error) =>
      Promise.reject(publicError(error, this.secrets)),
    );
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
    this.stopFollowingRoots?.();
    await this.supervisor.close();
    await this.listing.saved;
  }

  private begin(roots: RootsProvider | undefined, { fresh, like }: SourceSettings): void {
    this.beginning = undefined;
    const { supervisor, listing } = this;
    if (supervisor.fatal) return;
    supervisor.roots = roots;
    if (like) listing.adopt(like.listing);
    if (like || (!fresh && listing.loadCached(roots !== undefined))) supervisor.setStatus({ state: "idle" });
    else supervisor.connect().catch(() => {});
    if (!roots) return;
    const compare = (): void => void listing.compareRoots(roots);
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
      const connection = this.supervisor.live ?? (await untilAborted(this.connect(), options.signal, { sent: false }));
      const { roots } = connection;
      while (roots?.settling) await untilAborted(roots.settling, options.signal, { sent: false });
      const loss = this.supervisor.takeLoss();
      if (loss) options.onNotice?.(`${this.name} was reconnected because ${loss}. Its earlier state is lost.`);
      this.listing.refreshIfOld(connection);
      if (tool) this.checkCurrent(tool);
      try {
        const answer = await connection.request(method, params, options, tool);
        this.supervisor.succeeded();
        return answer;
      } catch (error) {
        if (isRetry || !(error instanceof ExpiredError)) throw error;
      }
    }
  }

  private async connect(): Promise<Connection> {
    await this.beginning;
    return this.supervisor.live ?? this.supervisor.connect();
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

  /** A JSON-RPC error from the server becomes an error result. Any other failure is thrown. */
  private async refusal(error: unknown, options: SourceCallOptions): Promise<ToolResult> {
    if (!(error instanceof RefusalError)) throw publicError(error, this.secrets);
    return errorResult(await refusalText(error, options, (text) => this.secrets.hideCredentials(text)));
  }
}
