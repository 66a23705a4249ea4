import { LRUCache } from "lru-cache";
import { idOf } from "../../bash/text/ids.js";
import type { JsonObject } from "../../bash/text/json.js";
import type { Catalog } from "../catalog/catalog.js";
import {
  type Source,
  type SourceCallOptions,
  SourceError,
  type ToolDefinition,
  type ToolResult,
} from "../protocol/source.js";
import { McpSource } from "./mcp-source.js";
import type { ServerConfig } from "./server-config.js";

export interface ConnectionLimits {
  readonly maxConnections: number;
  readonly connectionIdleMs: number;
}

/**
 * Gives each caller their own process or upstream session, from their first call until it is idle. The tool list comes
 * from a separate connection, the lister, and all callers share its catalog. Only a caller whose own connection lists
 * other tools gets a separate catalog.
 */
export class CallerConnections {
  /** Called when a caller's catalog changes. */
  readonly listeners = new Set<() => void>();
  private readonly limits: ConnectionLimits;
  private readonly listers = new WeakMap<Source, ServerConfig>();
  /** By the caller's subject, then by the source's lister. */
  private readonly connections = new Map<string, Map<Source, CallerSource>>();
  private readonly catalogs = new Map<string, Catalog>();
  private count = 0;
  /** The connections that were ended, kept until their callers have been told that their state is lost. */
  private readonly ended = new LRUCache<string, true>({ max: 100_000 });

  constructor(limits: ConnectionLimits) {
    this.limits = limits;
  }

  /** The connection that lists a server's tools for everyone. */
  openLister(name: string, server: ServerConfig): Source {
    const lister = new McpSource(name, server, { fresh: true });
    this.listers.set(lister, server);
    return lister;
  }

  sourceFor(subject: string, source: Source): Source {
    const server = this.listers.get(source);
    if (!server) return source;
    return this.connections.get(subject)?.get(source) ?? this.add(subject, source as McpSource, server);
  }

  catalogFor(subject: string, shared: Catalog): Catalog {
    let catalog = this.catalogs.get(subject);
    if (catalog) return catalog;
    const differing = new Map([...(this.connections.get(subject) ?? [])].filter(([, own]) => own.hasOwnList));
    if (differing.size === 0) return shared;
    catalog = shared.over(shared.sources.map((source) => differing.get(source) ?? source));
    this.catalogs.set(subject, catalog);
    return catalog;
  }

  forgetCatalogs(): void {
    this.catalogs.clear();
  }

  endIdle(): Promise<void> {
    return this.end((own) => own.idleMs >= this.limits.connectionIdleMs);
  }

  /** Ends every caller's connection to this source. */
  endFor(source: Source): Promise<void> {
    // One with a call in flight ends later, as an idle one.
    return this.end((own, lister) => lister === source && !own.isBusy);
  }

  close(): Promise<void> {
    return this.end(() => true);
  }

  private async end(isDue: (own: CallerSource, lister: Source) => boolean): Promise<void> {
    const closing: Promise<void>[] = [];
    for (const [subject, sources] of this.connections) {
      for (const [lister, own] of sources) {
        if (!isDue(own, lister)) continue;
        sources.delete(lister);
        this.count--;
        this.ended.set(idOf(subject, own.name), true);
        closing.push(own.close());
        if (own.hasOwnList) this.forgetCatalog(subject);
      }
      if (sources.size === 0) this.connections.delete(subject);
    }
    await Promise.all(closing);
  }

  private add(subject: string, lister: McpSource, server: ServerConfig): Source {
    const { maxConnections } = this.limits;
    if (this.count >= maxConnections) {
      const cause = `the gateway has too many connections (gateway.maxConnections is ${maxConnections})`;
      throw new SourceError(cause, { sent: false, fix: "Try again later." });
    }
    const own = new CallerSource(lister, server, this.ended.delete(idOf(subject, lister.name)));
    own.onChange(() => own.hasOwnList && this.forgetCatalog(subject));
    this.connections.set(subject, (this.connections.get(subject) ?? new Map()).set(lister, own));
    this.count++;
    return own;
  }

  private forgetCatalog(subject: string): void {
    this.catalogs.delete(subject);
    for (const listener of this.listeners) listener();
  }
}

/** One caller's connection. What it lists never reaches the disk cache. */
class CallerSource extends McpSource {
  private readonly commonTools: readonly ToolDefinition[];
  private isReconnection: boolean;
  private inFlight = 0;
  private usedAt = Date.now();

  constructor(listed: McpSource, server: ServerConfig, isReconnection: boolean) {
    super(listed.name, { ...server, cacheDuration: 0 }, { like: listed });
    this.commonTools = listed.tools;
    this.isReconnection = isReconnection;
  }

  get hasOwnList(): boolean {
    return this.tools !== this.commonTools;
  }

  get isBusy(): boolean {
    return this.inFlight > 0;
  }

  get idleMs(): number {
    return this.inFlight > 0 ? 0 : Date.now() - this.usedAt;
  }

  override call(tool: ToolDefinition, args: JsonObject, options: SourceCallOptions): Promise<ToolResult> {
    return this.use(options, () => super.call(tool, args, options));
  }

  override request(method: string, params: JsonObject, options: SourceCallOptions): Promise<JsonObject> {
    return this.use(options, () => super.request(method, params, options));
  }

  private async use<T>({ onNotice }: SourceCallOptions, work: () => Promise<T>): Promise<T> {
    if (this.isReconnection)
      onNotice?.(`${this.name} was reconnected because it was idle or its config changed. Its earlier state is lost.`);
    this.isReconnection = false;
    this.inFlight++;
    try {
      return await work();
    } finally {
      this.inFlight--;
      this.usedAt = Date.now();
    }
  }
}
