import { isSpecType, type Tool } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { JsonSchema, ToolDefinition } from "../../tools/protocol/source.js";

const verdicts = new LRUCache<string, boolean>({ max: 5000 });

/** Clients compile each output schema when they list tools, and one that fails makes them refuse the list. */
async function compiles(schema: JsonSchema): Promise<boolean> {
  const key = JSON.stringify(schema);
  if (!verdicts.has(key)) {
    const { Ajv } = await import("ajv");
    try {
      new Ajv({ strict: false, validateSchema: false, meta: false, logger: false }).compile(schema);
      verdicts.set(key, true);
    } catch {
      verdicts.set(key, false);
    }
  }
  return verdicts.get(key) as boolean;
}

/** Drops a tool's invalid fields. For one of them, a client would refuse the whole list, including `shell`. */
export async function listable({ outputSchema, ...rest }: ToolDefinition): Promise<Tool> {
  const tool = { ...rest, ...(outputSchema && (await compiles(outputSchema)) && { outputSchema }) };
  if (isSpecType.Tool(tool)) return tool as Tool;
  const least = { name: rest.name, inputSchema: { type: "object" } };
  const sound = Object.entries(tool).filter(([key, value]) => isSpecType.Tool({ ...least, [key]: value }));
  return { ...least, ...Object.fromEntries(sound) } as Tool;
}
