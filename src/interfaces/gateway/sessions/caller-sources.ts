import { LRUCache } from "lru-cache";
import { idOf } from "../../../bash/text/ids.js";
import type { JsonObject } from "../../../bash/text/json.js";
import { unavailable } from "../../../tools/policy/gate.js";
import {
  type CallOptions,
  type Source,
  SourceError,
  type ToolDefinition,
  type ToolResult,
} from "../../../tools/protocol/source.js";
import { McpSource } from "../../../tools/sources/mcp-source.js";
import type { ServerConfig } from "../../../tools/sources/server-config.js";
import type { GatewaySettings } from "../../config/gateway-schema.js";
import type { Engine, OpenSource } from "../../library/engine.js";

/**
 * Gives each caller a process or an upstream session of their own, from their first call until it is idle.
 * All callers share one catalog, listed on a connection that serves no call. Only a caller whose
 * connection lists other tools gets a catalog to themselves.
 */
export class CallerSources {
  private readonly settings: GatewaySettings;
  /** By subject, then by the source that they stand in for. */
  private readonly connections = new Map<string, Map<Source, OwnSource>>();
  private count = 0;
  /** Those that were ended, until their callers have been told. */
  private readonly ended = new LRUCache<string, true>({ max: 100_000 });
  private engine: Engine | undefined;

  constructor(settings: GatewaySettings) {
    this.settings = settings;
  }

  readonly open: OpenSource = (name, server) => {
    if (server.shared) return new McpSource(name, server, {});
    const listed: McpSource = Object.assign(new McpSource(name, server, { fresh: true }), {
      forCaller: (subject: string) => this.connections.get(subject)?.get(listed) ?? this.add(subject, listed, server),
    });
    return listed;
  };

  serve(engine: Engine): void {
    this.engine = engine;
  }

  async endIdle(idleMs = this.settings.connectionIdleMs): Promise<void> {
    const closing: Promise<void>[] = [];
    for (const [subject, sources] of this.connections) {
      for (const [listed, own] of sources) {
        if (own.idleMs < idleMs) continue;
        sources.delete(listed);
        this.count--;
        this.ended.set(idOf(subject, own.name), true);
        closing.push(own.close());
        if (own.hasOwnList) this.updateCatalog(subject);
      }
      if (sources.size === 0) this.connections.delete(subject);
    }
    await Promise.all(closing);
  }

  close(): Promise<void> {
    return this.endIdle(Number.NEGATIVE_INFINITY);
  }

  private add(subject: string, listed: McpSource, server: ServerConfig): Source {
    const { maxConnections } = this.settings;
    if (this.count >= maxConnections) {
      const cause = `the gateway has too many connections (gateway.maxConnections is ${maxConnections})`;
      throw unavailable(listed, new SourceError(cause, { sent: false, fix: "Try again later." }));
    }
    const own = new OwnSource(listed, server, this.ended.delete(idOf(subject, listed.name)));
    own.onChange(() => own.hasOwnList && this.updateCatalog(subject));
    this.connections.set(subject, (this.connections.get(subject) ?? new Map()).set(listed, own));
    this.count++;
    return own;
  }

  private updateCatalog(subject: string): void {
    const { catalog, callerCatalogs, listeners } = this.engine as Engine;
    const differing = new Map([...(this.connections.get(subject) ?? [])].filter(([, own]) => own.hasOwnList));
    if (differing.size === 0) callerCatalogs.delete(subject);
    else callerCatalogs.set(subject, catalog.over(catalog.sources.map((source) => differing.get(source) ?? source)));
    for (const listener of listeners) listener();
  }
}

/** One caller's connection. What it lists never reaches the disk cache. */
class OwnSource extends McpSource {
  private readonly commonTools: readonly ToolDefinition[];
  private isSuccessor: boolean;
  private inFlight = 0;
  private usedAt = Date.now();

  constructor(listed: McpSource, server: ServerConfig, isSuccessor: boolean) {
    super(listed.name, { ...server, cacheDuration: 0 }, { like: listed });
    this.commonTools = listed.tools;
    this.isSuccessor = isSuccessor;
  }

  get hasOwnList(): boolean {
    return this.tools !== this.commonTools;
  }

  get idleMs(): number {
    return this.inFlight > 0 ? 0 : Date.now() - this.usedAt;
  }

  override call(tool: ToolDefinition, args: JsonObject, options: CallOptions): Promise<ToolResult> {
    return this.use(options, () => super.call(tool, args, options));
  }

  override request(method: string, params: JsonObject, options: CallOptions): Promise<JsonObject> {
    return this.use(options, () => super.request(method, params, options));
  }

  private async use<T>({ onNotice }: CallOptions, work: () => Promise<T>): Promise<T> {
    if (this.isSuccessor) onNotice?.(`${this.name} was reconnected because it was idle. Its earlier state is lost.`);
    this.isSuccessor = false;
    this.inFlight++;
    try {
      return await work();
    } finally {
      this.inFlight--;
      this.usedAt = Date.now();
    }
  }
}
