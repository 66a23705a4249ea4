import { isDeepStrictEqual } from "node:util";
import { atMost } from "../../bash/runtime/waiting.js";
import type { ToolDefinition } from "../protocol/source.js";
import type { Connection } from "./connection.js";
import {
  type About,
  cacheFileFor,
  lifetimeMs,
  readCachedList,
  remoteLifetimeMs,
  writeCachedList,
} from "./list-cache.js";
import { OtherLists } from "./other-lists.js";
import type { Root, RootsProvider } from "./roots.js";
import type { Secrets } from "./secrets.js";
import type { ServerConfig } from "./server-config.js";
import { listTools, selectTools } from "./tool-list.js";

/** A list with a lifetime of 0 is used this long, so that a loop does not list before each call. */
const briefMs = 5000;
const quietMs = 200;
const lastListsMs = 300;
const prose = new Set(["description", "title"]);

/** One server's tools and other lists as they are now known, from the disk cache or from the server. */
export class SourceListing {
  tools: readonly ToolDefinition[] = [];
  about: About | undefined;
  readonly others = new OtherLists(
    (entries) => this.withoutCredentials(entries),
    () => this.save(),
  );
  skipped = 0;
  /** The roots that the server had been given when it listed. */
  roots: Root[] | undefined;
  refreshing: Promise<void> | undefined;
  /** Settles when the cache file is up to date. */
  saved: Promise<void> = Promise.resolve();

  private readonly server: ServerConfig;
  private readonly secrets: Secrets;
  private readonly onChange: () => void;
  private byName = new Map<string, ToolDefinition>();
  private staleAt = 0;
  /** Where the lists are kept, once the server itself has listed. */
  private cache: { file: string; expiresAt: number } | undefined;
  private loads = 0;
  private newestLoaded = 0;
  private changedAgain = false;
  private isUnsaved = false;
  private fetchTimer: NodeJS.Timeout | undefined;
  /** The server died while we read its prompts or resources in the background, so that is not tried again. */
  private othersMayCrash = false;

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

  /** Starts from another connection's list. `tools` stays the same object for as long as the server lists the same. */
  adopt(other: SourceListing): void {
    this.tools = other.tools;
    this.byName = other.byName;
    this.about = other.about;
    this.staleAt = other.staleAt;
  }

  loadCached(hasRoots: boolean): boolean {
    const file = cacheFileFor(this.server, hasRoots);
    const cached = file && readCachedList(file);
    if (!cached) return false;
    const { tools, others, roots, expiresAt, ...about } = cached;
    this.about = about;
    this.others.known = others;
    this.roots = roots;
    this.staleAt = expiresAt;
    this.replace(tools);
    return true;
  }

  async load(connection: Connection): Promise<void> {
    const load = ++this.loads;
    const file = cacheFileFor(this.server, connection.roots !== undefined);
    // Some servers have tools and do not declare them, so all are asked.
    const { tools, skipped, ttlMs } = await listTools((params) => connection.getPage("tools/list", params));
    const selected = await selectTools(tools, this.server.includeTools, this.server.excludeTools);
    if (load < this.newestLoaded) return;
    this.newestLoaded = load;
    this.about = this.aboutOf(connection);
    this.skipped = skipped;
    this.roots = connection.roots?.given;
    const lifetime = lifetimeMs(this.server, ttlMs);
    this.staleAt = Date.now() + (lifetime || (ttlMs === 0 ? briefMs : (ttlMs ?? remoteLifetimeMs)));
    this.cache = file ? { file, expiresAt: Date.now() + lifetime } : undefined;
    this.replace(this.withoutCredentials(selected));
    this.save();
  }

  /** Reads the other lists once no call is under way, if there is a cache to keep them or old ones to renew. */
  fetchOthersSoon(connection: Connection): void {
    const isWanted = this.isKept || Object.keys(this.others.known).length > 0;
    if (!isWanted || this.othersMayCrash) return;
    const fetch = (): void => {
      if (connection.isBusy) this.fetchTimer?.refresh();
      else if (connection.isUsable) this.others.refresh(connection);
    };
    this.fetchTimer = setTimeout(fetch, quietMs).unref();
  }

  /** Before the connection closes, waits a moment for the lists that the cache lacks. */
  async finishFetching(connection: Connection): Promise<void> {
    clearTimeout(this.fetchTimer);
    const { others } = this;
    const isLacking = this.isKept && !this.othersMayCrash && Object.keys(others.known).length === 0;
    if (isLacking && !others.refreshing) others.refresh(connection);
    if (others.refreshing) await atMost(lastListsMs, others.refreshing);
  }

  connectionLost(): void {
    clearTimeout(this.fetchTimer);
    this.othersMayCrash ||= this.others.refreshing !== undefined;
  }

  /** Lists made for other roots are stale. */
  async compareRoots(provider: RootsProvider): Promise<void> {
    const roots = this.roots && (await provider.list().catch(() => undefined));
    if (roots && !isDeepStrictEqual(roots, this.roots)) this.staleAt = 0;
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

  private get isKept(): boolean {
    return this.cache !== undefined && this.cache.expiresAt > Date.now();
  }

  private aboutOf({ client, capabilities, modern }: Connection): About {
    const [title, instructions] = [client.getServerVersion()?.title, client.getInstructions()].map(
      (text) => text && this.secrets.hideCredentials(text),
    );
    return { title, instructions, capabilities, legacy: !modern };
  }

  private leaks(value: unknown): boolean {
    const text = JSON.stringify(value ?? null);
    return this.secrets.hideCredentials(text) !== text;
  }

  /** Servers quote their own settings in descriptions and defaults. Such a default is dropped, as it could be sent. */
  private withoutCredentials<T>(entries: T[]): T[] {
    if (!this.leaks(entries)) return entries;
    return JSON.parse(JSON.stringify(entries), (key, value) => {
      if (typeof value !== "string") return value;
      if (key === "default") return this.leaks(value) ? undefined : value;
      return prose.has(key) ? this.secrets.hideCredentials(value) : value;
    });
  }

  private replace(tools: ToolDefinition[]): void {
    if (isDeepStrictEqual(tools, this.tools)) return;
    this.tools = tools;
    this.byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.onChange();
  }

  /** Any number of changes during one write cause one more. */
  private save(): void {
    if (!this.cache || this.isUnsaved) return;
    this.isUnsaved = true;
    this.saved = this.saved.then(() => {
      this.isUnsaved = false;
      const { cache, about, tools, roots } = this;
      if (!cache || !about) return;
      const others = Object.fromEntries(Object.entries(this.others.known).filter(([, list]) => !this.leaks(list)));
      const list = { ...about, tools: [...tools], others, roots, expiresAt: cache.expiresAt };
      return writeCachedList(cache.file, this.isKept && !this.leaks([about, tools]) ? list : undefined);
    });
  }
}
