import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../bash/text/json.js";
import type { ToolDefinition } from "../protocol/source.js";
import type { Connection } from "./connection.js";
import { RefusalError } from "./failures.js";
import { cacheFileFor, lifetimeMs, readCachedList, remoteLifetimeMs, writeCachedList } from "./list-cache.js";
import type { Secrets } from "./secrets.js";
import type { ServerConfig } from "./server-config.js";
import { listTools, selectTools } from "./tool-list.js";

const methodNotFound = -32601;
/** A list that is stale at once serves this long, so that a loop does not list before each call. */
const briefMs = 5000;
const prose = new Set(["description", "title"]);

/** One server's tools as they are now known, from the disk cache or from the server. */
export class Listing {
  tools: readonly ToolDefinition[] = [];
  instructions: string | undefined;
  skipped = 0;
  /** Whether the server spoke the older protocol when it was last listed. */
  legacy = false;
  refreshing: Promise<void> | undefined;
  /** Settles when the cache file is up to date. */
  saved: Promise<void> = Promise.resolve();

  private readonly server: ServerConfig;
  private readonly secrets: Secrets;
  private readonly onChange: () => void;
  private byName = new Map<string, ToolDefinition>();
  private staleAt = 0;
  private loads = 0;
  private newestLoaded = 0;
  private changedAgain = false;

  constructor(server: ServerConfig, secrets: Secrets, onChange: () => void) {
    this.server = server;
    this.secrets = secrets;
    this.onChange = onChange;
  }

  get isStale(): boolean {
    return Date.now() >= this.staleAt;
  }

  find(name: string): ToolDefinition | undefined {
    return this.byName.get(name);
  }

  /** The list stays the same object for as long as the server lists the same tools. */
  adopt(other: Listing): void {
    this.tools = other.tools;
    this.byName = other.byName;
    this.instructions = other.instructions;
    this.legacy = other.legacy;
    this.staleAt = other.staleAt;
  }

  loadCached(): boolean {
    const file = cacheFileFor(this.server);
    const cached = file && readCachedList(file);
    if (!cached) return false;
    this.instructions = cached.instructions;
    this.legacy = cached.legacy;
    this.staleAt = cached.expiresAt;
    this.replace(cached.tools);
    return true;
  }

  async load(connection: Connection): Promise<void> {
    const load = ++this.loads;
    const file = cacheFileFor(this.server);
    const { tools, skipped, ttlMs } = await listTools((params) => this.getPage(connection, params));
    const selected = await selectTools(tools, this.server.includeTools, this.server.excludeTools);
    if (load < this.newestLoaded) return;
    this.newestLoaded = load;
    const instructions = connection.client.getInstructions();
    this.instructions = instructions && this.secrets.hideCredentials(instructions);
    this.skipped = skipped;
    this.legacy = !connection.modern;
    const lifetime = lifetimeMs(this.server, ttlMs);
    this.staleAt = Date.now() + (lifetime || (ttlMs === 0 ? briefMs : (ttlMs ?? remoteLifetimeMs)));
    this.replace(this.withoutCredentials(selected));
    if (file) this.save(file, lifetime);
  }

  /** Lists again in the background. Any number of changes during one listing cause one more. */
  refresh(connection: Connection): void {
    this.changedAgain = this.refreshing !== undefined;
    // If it fails, the old list is still the best that we have.
    this.refreshing ??= this.load(connection)
      .catch(() => {})
      .then(() => {
        this.refreshing = undefined;
        if (this.changedAgain) this.refresh(connection);
      });
  }

  refreshIfOld(connection: Connection): void {
    if (!this.isStale) return;
    this.staleAt = Date.now() + remoteLifetimeMs;
    this.refresh(connection);
  }

  private async getPage(connection: Connection, params: JsonObject): Promise<JsonObject> {
    try {
      return await connection.request("tools/list", params, { signal: connection.signal });
    } catch (error) {
      // Some servers have tools and do not declare them, so all are asked.
      const hasNoTools = error instanceof RefusalError && error.code === methodNotFound;
      if (hasNoTools) return { tools: [] };
      throw error;
    }
  }

  private leaks(tools: readonly ToolDefinition[]): boolean {
    const text = JSON.stringify(tools);
    return this.secrets.hideCredentials(text) !== text;
  }

  /** Servers quote their own settings in descriptions and defaults. Neither decides what a call sends. */
  private withoutCredentials(tools: ToolDefinition[]): ToolDefinition[] {
    if (!this.leaks(tools)) return tools;
    return JSON.parse(JSON.stringify(tools), (key, value) =>
      typeof value === "string" && (prose.has(key) || key === "default") ? this.secrets.hideCredentials(value) : value,
    );
  }

  private replace(tools: ToolDefinition[]): void {
    if (isDeepStrictEqual(tools, this.tools)) return;
    this.tools = tools;
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.onChange();
  }

  private save(file: string, lifetime: number): void {
    const { tools, instructions, legacy } = this;
    const list = { tools: [...tools], instructions, legacy, expiresAt: Date.now() + lifetime };
    const keep = lifetime > 0 && !this.leaks(tools);
    this.saved = this.saved.then(() => writeCachedList(file, keep ? list : undefined));
  }
}
