import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../bash/text/json.js";
import { lists, readPages } from "../protocol/pages.js";
import type { ListKind } from "../protocol/source.js";
import type { Connection } from "./connection.js";
import { withoutNulls } from "./repair-message.js";

export type KnownLists = Partial<Record<ListKind, JsonObject[]>>;

const kinds: readonly ListKind[] = ["prompts", "resources", "resourceTemplates"];
/** A longer list, such as all the files of a drive, is read only when someone asks for it. */
const maxBackgroundPages = 100;

/** A server's prompts, resources and resource templates. They load in the background, and hold up no tool call. */
export class OtherLists {
  known: KnownLists = {};
  readonly listeners = new Set<(kind: ListKind) => void>();

  private readonly clean: (entries: JsonObject[]) => JsonObject[];
  private readonly onChange: () => void;
  private readonly refreshes = new Map<ListKind, Promise<void>>();
  private readonly changedAgain = new Set<ListKind>();
  private readonly newestLoaded = new Map<ListKind, number>();
  private loads = 0;

  constructor(clean: (entries: JsonObject[]) => JsonObject[], onChange: () => void) {
    this.clean = clean;
    this.onChange = onChange;
  }

  get refreshing(): Promise<unknown> | undefined {
    return this.refreshes.size > 0 ? Promise.all(this.refreshes.values()) : undefined;
  }

  async load(connection: Connection, kind: ListKind, maxPages?: number): Promise<JsonObject[]> {
    const load = ++this.loads;
    const { entries } = await readPages(kind, (params) => connection.getPage(lists[kind].method, params), maxPages);
    const cleaned = this.clean(entries.map((entry) => withoutNulls(entry)));
    if (load > (this.newestLoaded.get(kind) ?? 0)) {
      this.newestLoaded.set(kind, load);
      this.replace(kind, cleaned);
    }
    return cleaned;
  }

  /** Lists again in the background: all that the server declares, or what belongs to one capability. */
  refresh(connection: Connection, only?: string): void {
    for (const kind of kinds) {
      const { capability } = lists[kind];
      if (connection.capabilities[capability] && (!only || only === capability)) this.refreshOne(connection, kind);
    }
  }

  private refreshOne(connection: Connection, kind: ListKind): void {
    if (this.refreshes.has(kind)) {
      this.changedAgain.add(kind);
      return;
    }
    const refresh = this.load(connection, kind, maxBackgroundPages)
      .catch(() => connection.signal.aborted || this.replace(kind, undefined))
      .then(() => {
        this.refreshes.delete(kind);
        if (this.changedAgain.delete(kind)) this.refreshOne(connection, kind);
      });
    this.refreshes.set(kind, refresh);
  }

  private replace(kind: ListKind, entries: JsonObject[] | undefined): void {
    const old = this.known[kind];
    if (isDeepStrictEqual(old, entries)) return;
    this.known = { ...this.known, [kind]: entries };
    this.onChange();
    if (old) for (const listener of this.listeners) listener(kind);
  }
}
