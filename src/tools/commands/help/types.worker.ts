import { serveTasks } from "../../../bash/runtime/workers.js";
import type { ToolDefinition } from "../../protocol/source.js";
import { typeScriptOf } from "./types.js";

serveTasks<Pick<ToolDefinition, "inputSchema" | "outputSchema">, string>(async ({ inputSchema, outputSchema }) => {
  const result = outputSchema ? await typeScriptOf(outputSchema, "Result") : "";
  // Indentation would count against the output cap.
  return ((await typeScriptOf(inputSchema, "Arguments")) + result).replace(/^ +/gm, "");
});
