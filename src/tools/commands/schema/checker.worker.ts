import { serveTasks } from "../../../bash/runtime/workers.js";
import type { JsonSchema } from "../../protocol/source.js";
import { Checker, type Violation } from "./checker.js";

export interface CheckTask {
  schemaText: string;
  value: unknown;
}

let last: { schemaText: string; checker: Checker } | undefined;

serveTasks<CheckTask, Violation[], "compiled">(({ schemaText, value }, send) => {
  if (last?.schemaText !== schemaText)
    last = { schemaText, checker: new Checker(JSON.parse(schemaText) as JsonSchema) };
  send("compiled");
  return last.checker.check(value);
});
