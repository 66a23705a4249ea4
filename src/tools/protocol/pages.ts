import { isObject, type JsonObject, withoutNullFields } from "../../bash/text/json.js";
import { RefusalError } from "./errors.js";
import { SourceError } from "./source.js";

/** MCP's lists, by the field of an answer that holds the entries. `id` is the field that tells two entries apart. */
export const lists = {
  tools: { method: "tools/list", id: "name", capability: "tools", noun: "tool" },
  prompts: { method: "prompts/list", id: "name", capability: "prompts", noun: "prompt" },
  resources: { method: "resources/list", id: "uri", capability: "resources", noun: "resource" },
  skills: { method: "skills/list", id: "uri", capability: "extensions", noun: "skill" },
  resourceTemplates: {
    method: "resources/templates/list",
    id: "uriTemplate",
    capability: "resources",
    noun: "template",
  },
} as const;

export interface WholeList {
  /** Without their null fields, which strict clients refuse. */
  entries: JsonObject[];
  /** How many entries had no id, or that of an earlier one. */
  skipped: number;
  /** The shortest `ttlMs` of any page. */
  ttlMs?: number;
}

/** Reads every page of a list. A cursor means nothing to us: it may be a number, empty, or the same each time. */
export async function readPages(
  kind: keyof typeof lists,
  getPage: (params: JsonObject) => Promise<JsonObject>,
  mostPages = 10_000,
): Promise<WholeList> {
  const { id, noun } = lists[kind];
  const broken = (cause: string): SourceError =>
    new SourceError(`its ${noun} list ${cause}`, { sent: false, fix: "Update the server, or tell its authors." });
  const entries = new Map<string, JsonObject>();
  const cursors = new Set<unknown>();
  let skipped = 0;
  let ttlMs: number | undefined;
  let cursor: unknown;
  for (let count = 1; ; count++) {
    if (count > mostPages) throw broken(`has over ${mostPages} pages`);
    // Some servers end a list with an empty cursor. Sent back, it gets a refusal or the first page again.
    const mayHaveEnded = cursor === "";
    const page = await getPage(cursor === undefined ? {} : { cursor }).catch((error: unknown) => {
      if (!(mayHaveEnded && error instanceof RefusalError)) throw error;
    });
    if (!page) break;
    // Go servers write an empty list as null, or leave it out.
    const listed = page[kind] ?? (page.isError ? undefined : []);
    if (!Array.isArray(listed)) throw broken("is not a list");
    const before = entries.size;
    for (const entry of listed) {
      const key = isObject(entry) ? entry[id] : undefined;
      if (typeof key !== "string" || key === "" || entries.has(key)) continue;
      entries.set(key, withoutNullFields(entry));
    }
    const added = entries.size - before;
    cursor = page.nextCursor ?? false;
    const goesRound = added === 0 && cursors.has(cursor);
    if (mayHaveEnded && added === 0 && (goesRound || cursor === false)) break;
    if (goesRound) throw broken("never ends: the server repeats a cursor");
    skipped += listed.length - added;
    if (typeof page.ttlMs === "number") ttlMs = Math.max(0, Math.min(page.ttlMs, ttlMs ?? page.ttlMs));
    if (cursor === false) break;
    cursors.add(cursor);
  }
  return { entries: [...entries.values()], skipped, ttlMs };
}
