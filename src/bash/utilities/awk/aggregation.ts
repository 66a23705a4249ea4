// Whether a program's output depends on its input as a whole, so that one missing record spoils what it prints of the
// others. See docs/failures.md.
import { type AwkNode, nodesUnder } from "./symbols.js";
import type { AwkProgram, Expression, Print } from "./syntax.js";

/** A variable is assigned a value that is computed from others. `$` stands for the record and its fields. */
interface Flow {
  to: string;
  from: string[];
}

/** `separator` is the `ORS` of the command line. */
export function aggregates(program: AwkProgram, separator: string): boolean {
  if (program.END.length > 0 || program.ENDFILE.length > 0) return true;
  const functions = Array.from(program.functions.values(), ({ body }) => body);
  const actions = [...program.rules.map(({ action }) => action), ...functions];
  const prints = nodesUnder(actions).filter((node): node is Print => node.kind === "print" || node.kind === "printf");
  if (joinsRecords(program, prints, separator)) return true;

  const counters = new Set(["NR", "FNR"]);
  const flows: Flow[] = [];
  const reset = new Set<string>();
  for (const { pattern, action } of program.rules) {
    follow(pattern, reset, flows, counters);
    follow(action, pattern ? new Set(reset) : reset, flows, counters);
  }
  for (const { parameters, body } of program.functions.values()) follow(body, new Set(parameters), flows, counters);
  // A set that grows is iterated to its end.
  for (const counter of counters) for (const { to, from } of flows) if (from.includes(counter)) counters.add(to);
  const returned = nodesUnder(functions).filter(({ kind }) => kind === "return");
  return counters.has("$") || namesIn([prints, returned]).some((name) => counters.has(name));
}

/** Whether it prints many records on one line. Those that blanks or NULs join can still be told apart. */
function joinsRecords(program: AwkProgram, prints: Print[], separator: string): boolean {
  const separators = nodesUnder([program.BEGIN, program.rules]).flatMap((node) =>
    node.kind === "assign" && namesIn(node.target)[0] === "ORS" ? textIn(node.value) : [],
  );
  if ([separator, ...separators].some((text) => !/^[\s\0]+$|\n/.test(text))) return true;
  return prints.length > 0 && prints.every(({ kind, args }) => kind === "printf" && !/[\n\0]/.test(textIn(args)));
}

/**
 * Collects the assignments, and the counters: variables that are computed from themselves without having been `reset`
 * for this record. A reset in a branch counts only in that branch.
 */
function follow(node: AwkNode | undefined, reset: Set<string>, flows: Flow[], counters: Set<string>): void {
  if (!node) return;
  const isBranching = node.kind === "if" || node.kind === "switch" || node.kind === "conditional";
  for (const child of childrenOf(node)) follow(child, isBranching ? new Set(reset) : reset, flows, counters);
  if (node.kind === "delete") reset.add(nameOf(node.target));
  if (node.kind === "builtin" && node.name === "split" && node.args[1]) reset.add(nameOf(node.args[1]));
  if (node.kind === "builtin" && /^g?sub$/.test(node.name))
    flows.push({ to: node.args[2] ? nameOf(node.args[2]) : "$", from: namesIn(node.args[1]) });
  if (node.kind !== "assign" && node.kind !== "postfix") return;
  const to = nameOf(node.target);
  const from = node.kind === "assign" ? namesIn(node.value) : [];
  flows.push({ to, from });
  if (node.kind === "assign" && node.operator === "" && !from.includes(to)) {
    if (node.target.kind === "variable") reset.add(to);
  } else if (to !== "$" && to !== "NF" && !reset.has(to)) counters.add(to);
}

function nameOf(node: Expression): string {
  return node.kind === "element" ? nameOf(node.array) : node.kind === "variable" ? node.name : "$";
}

/** The variables whose values are used. A test only decides, as in `NR > 1 ? $2 : "total"`. */
function namesIn(value: unknown): string[] {
  return childrenOf([value]).flatMap((node) => {
    if (node.kind === "variable") return node.name;
    return namesIn(node.kind === "conditional" ? [node.yes, node.no] : childrenOf(node));
  });
}

/** The literal text, where `RS` and `ORS` count as newlines. */
function textIn(value: object): string {
  const textOf = (node: AwkNode): string =>
    node.kind === "string" ? node.value : node.kind === "variable" && /^O?RS$/.test(node.name) ? "\n" : "";
  return nodesUnder(value).map(textOf).join("");
}

/** The nearest nodes inside a node, a list or a rule. */
function childrenOf(parent: object): AwkNode[] {
  return Object.values(parent).flatMap((value: unknown) => {
    if (typeof value !== "object" || value === null) return [];
    return "kind" in value ? (value as AwkNode) : childrenOf(value);
  });
}
