import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../bash/text/json.js";
import { Catalog } from "../catalog/catalog.js";
import type { NamedTool } from "../catalog/names.js";
import type { Rules } from "../catalog/rules.js";
import { type Source, SourceError } from "../protocol/source.js";
import type { CallerConnections, ConnectionLimits } from "./caller-connections.js";
import type { FunctionTool } from "./function-source.js";
import type { SourceSettings } from "./mcp-source.js";
import type { ServerConfig } from "./server-config.js";

export interface PoolSettings {
  readonly mcpServers: Record<string, ServerConfig>;
  readonly tools: FunctionTool[];
  readonly rules: Rules;
  /** Whether a tool's name is taken by something of mcpsh's own. */
  isReserved(tool: NamedTool): boolean;
  /** Set where each caller needs connections of their own. */
  readonly perCaller?: ConnectionLimits | undefined;
  /** Starts each server even if its tool list is cached. */
  readonly fresh?: boolean;
  /** What sources get from the one client that started us. */
  readonly fromClient?: Pick<SourceSettings, "roots" | "inheritEnv">;
}

/** Owns every connection, and gives each caller their sources and the catalog of them. */
export class SourcePool {
  /** The catalog that callers share. One whose own connection lists other tools gets another from `catalogFor`. */
  catalog: Catalog;
  /** Called when a source's tools or status change. */
  readonly listeners = new Set<() => void>();
  private readonly own: CallerConnections | undefined;
  private functions: Source[] = [];
  /** By name, each with the entry that it was opened from. */
  private servers = new Map<string, { source: Source; entry: ServerConfig }>();
  /** Sources that the config no longer has, until they have closed. */
  private readonly retired = new Set<Source>();

  /** The sources start in the background. */
  static async open(settings: PoolSettings): Promise<SourcePool> {
    const { tools, perCaller, rules, isReserved } = settings;
    const own = perCaller && new (await import("./caller-connections.js")).CallerConnections(perCaller);
    const pool = new SourcePool(new Catalog([], rules, isReserved), own);
    if (tools.length > 0) pool.functions = [(await import("./function-source.js")).functionSource(tools)];
    await pool.update(settings);
    return pool;
  }

  private constructor(catalog: Catalog, own: CallerConnections | undefined) {
    this.catalog = catalog;
    this.own = own;
    own?.listeners.add(this.announce);
  }

  /**
   * Takes new rules and servers in one step. A server whose entry is the same keeps its connections.
   * Gives the sources that were replaced or removed, which stay open until `retire`.
   */
  async update({ mcpServers, rules, isReserved, fresh, fromClient }: PoolSettings): Promise<Source[]> {
    const entries = Object.entries(mcpServers);
    // Without servers, the code for them is not loaded.
    const loaded = entries.length > 0 ? await import("./mcp-source.js") : undefined;
    const { own, servers: before } = this;
    const open = (name: string, entry: ServerConfig): Source => {
      const { McpSource } = loaded as NonNullable<typeof loaded>;
      const source =
        own && !entry.shared ? own.openLister(name, entry) : new McpSource(name, entry, { ...fromClient, fresh });
      source.onChange(this.announce);
      return source;
    };
    this.servers = new Map(
      entries.map(([name, entry]) => {
        const old = before.get(name);
        return [name, old && isDeepStrictEqual(old.entry, entry) ? old : { source: open(name, entry), entry }];
      }),
    );
    const sources = [...this.functions, ...[...this.servers.values()].map(({ source }) => source)];
    this.catalog = new Catalog(sources, rules, isReserved);
    own?.forgetCatalogs();
    const gone = [...before.values()].map(({ source }) => source).filter((source) => !sources.includes(source));
    for (const source of gone) this.retired.add(source);
    return gone;
  }

  async retire(source: Source): Promise<void> {
    await Promise.all([source.close(), this.own?.endFor(source)]);
    this.retired.delete(source);
  }

  catalogFor(subject: string | undefined): Catalog {
    return subject !== undefined && this.own ? this.own.catalogFor(subject, this.catalog) : this.catalog;
  }

  /** The connection that serves this caller's calls to a source. The config may have replaced it while a call waited. */
  sourceFor(subject: string | undefined, source: Source): Source {
    if (!source.request) return source;
    const current = this.servers.get(source.name)?.source;
    if (!current) throw new SourceError("it is no longer in the config", { sent: false });
    return subject !== undefined && this.own ? this.own.sourceFor(subject, current) : current;
  }

  /** What identifies the server behind a name, which a changed config may give to another. It may hold secrets. */
  targetOf(name: string): unknown[] {
    const { command, args, env, cwd, url, headers } = (this.servers.get(name)?.entry ?? {}) as JsonObject;
    return [name, command, args, env, cwd, url, headers];
  }

  /** Ends the callers' own connections that have been idle for too long. */
  async endIdle(): Promise<void> {
    await this.own?.endIdle();
  }

  async close(): Promise<void> {
    this.listeners.clear();
    await Promise.all([
      this.own?.close(),
      ...[...this.catalog.sources, ...this.retired].map((source) => source.close()),
    ]);
  }

  readonly announce = (): void => {
    for (const listener of this.listeners) listener();
  };
}
