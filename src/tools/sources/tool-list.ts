import { isObject, type JsonObject } from "../../bash/text/json.js";
import { SourceError, type ToolDefinition } from "../protocol/source.js";

const mostPages = 10_000;

export interface ToolList {
  tools: ToolDefinition[];
  /** How many entries had no name, or the name of an earlier one. */
  skipped: number;
  /** The shortest `ttlMs` of any page. */
  ttlMs?: number;
}

/** Keeps a tool that can be called at all, without the fields that a strict client would refuse. */
function repairTool(entry: unknown): ToolDefinition | undefined {
  if (!isObject(entry) || typeof entry.name !== "string" || entry.name === "") return undefined;
  const tool = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null));
  for (const key of ["title", "description"]) if (typeof tool[key] !== "string") delete tool[key];
  for (const key of ["outputSchema", "annotations"]) if (!isObject(tool[key])) delete tool[key];
  const schema = isObject(tool.inputSchema) ? tool.inputSchema : {};
  return { ...tool, name: entry.name, inputSchema: schema.type === "object" ? schema : { ...schema, type: "object" } };
}

function brokenList(cause: string): SourceError {
  return new SourceError(`its tool list ${cause}`, { sent: false, fix: "Update the server, or tell its authors." });
}

/** Reads every page, and checks the tools singly so that a bad one spoils no other. */
export async function listTools(getPage: (params: JsonObject) => Promise<JsonObject>): Promise<ToolList> {
  const tools = new Map<string, ToolDefinition>();
  const cursors = new Set<unknown>();
  let skipped = 0;
  let ttlMs: number | undefined;
  let cursor: unknown;
  do {
    if (cursors.has(cursor)) throw brokenList("never ends: the server repeats a cursor");
    if (cursors.add(cursor).size > mostPages) throw brokenList(`has over ${mostPages} pages`);
    const page = await getPage(cursor === undefined ? {} : { cursor });
    // Go servers write an empty list as null.
    const entries = page.tools === null ? [] : page.tools;
    if (!Array.isArray(entries)) throw brokenList("is not a list");
    for (const tool of entries.map(repairTool)) {
      if (tool && !tools.has(tool.name)) tools.set(tool.name, tool);
      else skipped++;
    }
    if (typeof page.ttlMs === "number") ttlMs = Math.max(0, Math.min(page.ttlMs, ttlMs ?? page.ttlMs));
    cursor = page.nextCursor ?? "";
  } while (cursor !== "");
  return { tools: [...tools.values()], skipped, ttlMs };
}

/** Applies a source's own `includeTools` and `excludeTools`. */
export async function selectTools(
  tools: ToolDefinition[],
  include: string[] | undefined,
  exclude: string[] = [],
): Promise<ToolDefinition[]> {
  if (!include && exclude.length === 0) return tools;
  const { default: micromatch } = await import("micromatch");
  const matches = (name: string, patterns: string[]): boolean =>
    patterns.includes(name) || micromatch.isMatch(name, patterns, { bash: true, dot: true, nonegate: true });
  return tools.filter(({ name }) => (!include || matches(name, include)) && !matches(name, exclude));
}
