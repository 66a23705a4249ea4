import { groupBy } from "../../bash/text/grouping.js";
import type { Source, ToolDefinition } from "../protocol/source.js";

/** One object per tool for as long as its source's list is unchanged, so it can key a `WeakMap`. */
export interface CatalogTool {
  /** The full name, which is also the command. */
  readonly name: string;
  readonly source: Source;
  readonly definition: ToolDefinition;
}

export interface NamedTool extends CatalogTool {
  /** The name before a collision changed it. Rules that restrict match this too, so a new name is no way round. */
  readonly plainName: string;
}

/** Makes a name one plain shell word. */
export function wordOf(name: string): string {
  return name.replace(/[^\p{L}\p{N}_.-]+/gu, "_");
}

export function prefixOf(source: Source): string {
  return source.prefixTools ? `mcp_${wordOf(source.name)}_` : "";
}

/** The form in which shorter spellings are compared. */
export function foldName(name: string): string {
  return name.replace(/[.-]/g, "_");
}

/** The folded spellings that may stand for a tool. */
export function spellingsOf({ name, plainName, source, definition }: NamedTool): Set<string> {
  const own = wordOf(definition.name);
  const spellings = [name, plainName, own, `${wordOf(source.name)}_${own}`];
  // Readers drop the repeat in `mcp_git_git_log`.
  if (own.startsWith(`${wordOf(source.name)}_`)) spellings.push(`mcp_${own}`);
  return new Set(spellings.map(foldName));
}

/**
 * Names every tool. Tools that want the same name are all numbered, so that the plain name becomes
 * an error and never changes its meaning in silence. One that wants a reserved name gets a prefix.
 */
export function nameTools(sources: readonly Source[], isReserved: (tool: NamedTool) => boolean): NamedTool[] {
  const wanted = (source: Source, definition: ToolDefinition): NamedTool => {
    const plainName = prefixOf(source) + wordOf(definition.name);
    const tool = { name: plainName, plainName, source, definition };
    return isReserved(tool) ? { ...tool, name: `mcp_${wordOf(source.name)}_${plainName}` } : tool;
  };
  const tools = sources.flatMap((source) => source.tools.map((definition) => wanted(source, definition)));
  const claims = groupBy(tools, ({ name }) => [name]);
  const lastNumbers = new Map<string, number>();
  return tools.map((tool) => {
    if (claims.get(tool.name)?.length === 1) return tool;
    let number = (lastNumbers.get(tool.name) ?? 0) + 1;
    while (claims.has(`${tool.name}_${number}`)) number++;
    lastNumbers.set(tool.name, number);
    return { ...tool, name: `${tool.name}_${number}` };
  });
}
