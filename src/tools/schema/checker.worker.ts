import { serveTasks } from "../../io/workers.js";
import { type Checker, compileChecker, type Violation } from "./checker.js";

export interface CheckTask {
  schemaText: string;
  value: unknown;
}

let last: { schemaText: string; check: Checker } | undefined;

serveTasks<CheckTask, Violation[]>(({ schemaText, value }) => {
  if (last?.schemaText !== schemaText) last = { schemaText, check: compileChecker(schemaText) };
  return last.check(value);
});
