import { Catalog } from "../catalog/catalog.js";
import type { NamedTool } from "../catalog/names.js";
import type { Rules } from "../catalog/rules.js";
import type { Source } from "../protocol/source.js";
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
  /** What sources get from the one client that started us. */
  readonly fromClient?: Pick<SourceSettings, "roots" | "inheritEnv">;
}

/** Owns every connection, and gives each caller their sources and the catalog of them. */
export class SourcePool {
  /** What callers share, until their own connection lists other tools. */
  readonly catalog: Catalog;
  /** Called when a source's tools or status change. */
  readonly listeners = new Set<() => void>();
  private readonly own: CallerConnections | undefined;

  /** The sources start in the background. */
  static async open(settings: PoolSettings): Promise<SourcePool> {
    const { mcpServers, tools, perCaller } = settings;
    const sources: Source[] = [];
    if (tools.length > 0) sources.push((await import("./function-source.js")).functionSource(tools));
    const own = perCaller && new (await import("./caller-connections.js")).CallerConnections(perCaller);
    for (const [name, server] of Object.entries(mcpServers)) {
      const { createMcpSource } = await import("./mcp-source.js");
      sources.push(
        own && !server.shared ? own.openLister(name, server) : createMcpSource(name, server, settings.fromClient),
      );
    }
    return new SourcePool(new Catalog(sources, settings.rules, settings.isReserved), own);
  }

  private constructor(catalog: Catalog, own: CallerConnections | undefined) {
    this.catalog = catalog;
    this.own = own;
    for (const source of catalog.sources) source.onChange(this.announce);
    own?.listeners.add(this.announce);
  }

  catalogFor(subject: string | undefined): Catalog {
    return subject !== undefined && this.own ? this.own.catalogFor(subject, this.catalog) : this.catalog;
  }

  /** The connection that serves this caller's calls to a source of the catalog. */
  sourceFor(subject: string | undefined, source: Source): Source {
    return subject !== undefined && this.own ? this.own.sourceFor(subject, source) : source;
  }

  /** Ends the callers' own connections that have been idle for too long. */
  async endIdle(): Promise<void> {
    await this.own?.endIdle();
  }

  async close(): Promise<void> {
    this.listeners.clear();
    await Promise.all([this.own?.close(), ...this.catalog.sources.map((source) => source.close())]);
  }

  readonly announce = (): void => {
    for (const listener of this.listeners) listener();
  };
}
