// A variable can hold an expression or a subscript that names other variables. Following them cannot yield, and can
// double the work at each level, so both the depth and the number of steps are bounded.
import type { Budget } from "../../runtime/budget.js";
import { ExpansionError } from "../errors.js";

const maxDepth = 100;
const maxSteps = 100_000;
const stepsPerCheck = 1024;

let depth = 0;
let steps = 0;
let unchecked = 0;

/** Call it before evaluating text that was made at run time, and `leaveIndirection` in a `finally` after. */
export function enterIndirection(budget: Budget): void {
  // One command can hold many expressions that each stay under the bound.
  unchecked = (unchecked + 1) % stepsPerCheck;
  if (unchecked === 0) budget.checkDeadline();
  if (depth === 0) steps = 0;
  if (depth >= maxDepth || ++steps > maxSteps) throw new ExpansionError("variables refer to each other without end");
  depth++;
}

export function leaveIndirection(): void {
  depth--;
}
