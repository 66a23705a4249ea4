// A variable can hold an expression or a subscript that names other variables. Following them cannot yield, and can
// double the work at each level, so both the depth and the work of one command are bounded.
import type { Budget } from "../../runtime/budget.js";
import { ExpansionError } from "../errors.js";

const maxDepth = 100;
/** In characters evaluated. */
const maxWork = 2_000_000;
/** What a step costs beyond its characters. */
const stepWork = 8;
const shortText = 64;

let depth = 0;

/** Call it before evaluating text that was made at run time, and `leaveIndirection` in a `finally` after. */
export function enterIndirection(budget: Budget, text: string): void {
  if (depth >= maxDepth) throw new ExpansionError("variables refer to each other without end");
  // Short texts at the top cannot multiply the work, and filling a large array takes many of them.
  if (depth > 0 || text.length > shortText) budget.workSinceTick += text.length + stepWork;
  if (budget.workSinceTick > maxWork) {
    throw new ExpansionError("the expressions in these variables are too many to evaluate in one command", {
      hint: "Store numbers in them, as in x=$((...)), rather than expressions.",
    });
  }
  depth++;
}

export function leaveIndirection(): void {
  depth--;
}
