import { isSpecType, type Tool } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { JsonSchema, ToolDefinition } from "../../tools/protocol/source.js";

const compileResults = new LRUCache<string, boolean>({ max: 5000 });

/** Clients compile each output schema when they list tools, and one that fails makes them refuse the list. */
async function compiles(schema: JsonSchema): Promise<boolean> {
  const key = JSON.stringify(schema);
  if (!compileResults.has(key)) {
    const { Ajv } = await import("ajv");
    try {
      new Ajv({ strict: false, validateSchema: false, meta: false, logger: false }).compile(schema);
      compileResults.set(key, true);
    } catch {
      compileResults.set(key, false);
    }
  }
  return compileResults.get(key) as boolean;
}

/** Drops a tool's invalid fields. For one of them, a client would refuse the whole list, including `shell`. */
export async function listable({ outputSchema, ...rest }: ToolDefinition): Promise<Tool> {
  const tool = { ...rest, ...(outputSchema && (await compiles(outputSchema)) && { outputSchema }) };
  if (isSpecType.Tool(tool)) return tool as Tool;
  const minimal = { name: rest.name, inputSchema: { type: "object" } };
  const valid = Object.entries(tool).filter(([key, value]) => isSpecType.Tool({ ...minimal, [key]: value }));
  return { ...minimal, ...Object.fromEntries(valid) } as Tool;
}
