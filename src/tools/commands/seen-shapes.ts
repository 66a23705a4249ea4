// Most tools have no `outputSchema`, so what they printed before is the best guide to what they will print.
import { LRUCache } from "lru-cache";
import { guessFormat } from "../../bash/text/guess-format.js";
import type { CatalogTool } from "../catalog/names.js";
import type { CallContext } from "../policy/call-context.js";
import { outlineJson } from "./json-shape.js";

const maxShapeChars = 300;
const maxStoredChars = 1024 * 1024;
const longestKept = 2 * 1024 * 1024;
const maxPipedTools = 3;

const memories = new WeakMap<object, LRUCache<string, string>>();

/** Keys can be data, so a shape is for its caller and end user alone. With no caller, it is for its session alone. */
function memoryOf({ scope }: CallContext): LRUCache<string, string> {
  const owner = scope.caller ? scope.pool : scope.grants;
  let memory = memories.get(owner);
  if (!memory) {
    memory = new LRUCache({ maxSize: maxStoredChars, sizeCalculation: (shape, key) => shape.length + key.length });
    memories.set(owner, memory);
  }
  return memory;
}

const keyOf = ({ scope, endUser }: CallContext, tool: CatalogTool): string =>
  JSON.stringify([scope.caller?.subject, endUser, tool.name]);

/** Notes what a call printed. Only a tool's first result that has content is read. */
export function noteResult(context: CallContext, tool: CatalogTool, text: string, isShown: boolean): void {
  if (text.length > longestKept) return;
  const { piped } = context;
  if (!isShown && (piped.size < maxPipedTools || piped.has(tool.name))) piped.set(tool.name, text);
  const [memory, key] = [memoryOf(context), keyOf(context, tool)];
  if (text.length <= "null\n".length || memory.has(key)) return;
  const json = outlineJson(text, maxShapeChars);
  memory.set(key, json ? `JSON: ${json}` : (guessFormat(text)?.description ?? ""));
}

/** What the tool printed for this caller, as `JSON: {id}` or the name of another format. */
export function seenShape(context: CallContext, tool: CatalogTool): string | undefined {
  return memoryOf(context).get(keyOf(context, tool)) || undefined;
}

/** For a filter that failed: the shapes of the results that the reader never saw. */
export function pipedShapes({ piped }: CallContext): string[] {
  return [...piped].flatMap(([name, text]) => {
    const json = outlineJson(text, maxShapeChars);
    return json ? `mcpsh: ${name} printed JSON: ${json}` : [];
  });
}
