import { isObject } from "../../bash/text/json.js";
import { ConfigError } from "../config/errors.js";
import { isSentTool, type SentList } from "./inventory.js";
import { interpretFile } from "./json-file.js";

/** Reads a saved `tools/list`: a bare array, `{ tools }`, or the whole JSON-RPC answer. */
export function readSavedList(source: string, path: string): Promise<SentList> {
  return interpretFile(path, (value) => {
    const answer = isObject(value) && "result" in value && !("tools" in value) ? value.result : value;
    const { tools, nextCursor } = isObject(answer) ? answer : { tools: answer, nextCursor: undefined };
    if (!Array.isArray(tools)) throw new ConfigError(whyNotAList(value));
    const stray = tools.findIndex((entry) => !isSentTool(entry));
    if (stray >= 0) throw new ConfigError(`entry ${stray + 1} is not an MCP tool: it has no "name".`);
    const error = nextCursor ? 'the file has a "nextCursor", so it is only one page. Save every page.' : undefined;
    return { source, tools, error };
  });
}

function whyNotAList(value: unknown): string {
  const has = (key: string): boolean => isObject(value) && key in value;
  if (["mcpServers", "servers", "mcp"].some(has)) return "it is a config. To start its servers, give it with --config.";
  if (has("error")) return "it holds an error answer, not a list of tools. Save the list again.";
  return 'it must hold a list of tools, { "tools": [...] }, or a JSON-RPC answer to tools/list.';
}
