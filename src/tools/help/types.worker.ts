import type { ToolDefinition } from "../../catalog/source.js";
import { serveTasks } from "../../io/workers.js";
import { typeScriptOf } from "./types.js";

serveTasks<Pick<ToolDefinition, "inputSchema" | "outputSchema">, string>(async ({ inputSchema, outputSchema }) => {
  const result = outputSchema ? await typeScriptOf(outputSchema, "Result") : "";
  return (await typeScriptOf(inputSchema, "Arguments")) + result;
});
