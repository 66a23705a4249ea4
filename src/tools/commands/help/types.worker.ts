import { serveTasks } from "../../../bash/runtime/workers.js";
import type { ToolDefinition } from "../../protocol/source.js";
import { printedSchema } from "../structured.js";
import { typeScriptOf } from "./types.js";

serveTasks<Pick<ToolDefinition, "inputSchema" | "outputSchema">, string>(async ({ inputSchema, outputSchema }) => {
  const result = outputSchema ? await typeScriptOf(printedSchema(outputSchema), "Result") : "";
  // Indentation would count against the output cap.
  return ((await typeScriptOf(inputSchema, "Arguments")) + result).replace(/^ +/gm, "");
});
