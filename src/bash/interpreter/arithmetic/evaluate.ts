import { compiledCache } from "../../runtime/cache.js";
import { ExpansionError, FatalError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { assign, getElement, getScalar, getValue, isAssociative, setScalar } from "../variables/access.js";
import { enterIndirection, leaveIndirection } from "../variables/indirection.js";
import { expandSubscript, type Reference } from "../variables/reference.js";
import { type Int, type Operation, operations, plainInteger } from "./integers.js";
import { type ArithmeticExpression, type ArithmeticTarget, parseArithmetic, slotPattern } from "./parser.js";

export type Evaluator = (sh: ShellProcess, slots: readonly string[]) => Int;

const maxLength = 1024 * 1024;
const cachedLength = 200;

const cached = compiledCache<Evaluator>();

/** Evaluates text as an expression, as bash does for subscripts and for the variables in an expression. */
export function evaluate(sh: ShellProcess, text: string, slots: readonly string[] = []): Int {
  const plain = plainInteger(text);
  if (plain !== undefined) return plain;
  enterIndirection(sh.budget, text);
  try {
    return compileExpression(text)(sh, slots);
  } finally {
    leaveIndirection();
  }
}

export function compileExpression(text: string): Evaluator {
  if (text.length > maxLength) {
    throw new ExpansionError(`arithmetic: the expression is over ${maxLength} characters`, { hint: "Use awk or jq." });
  }
  const build = (): Evaluator => compile(parseArithmetic(text));
  return text.length <= cachedLength ? cached(text, build) : build();
}

function compile(node: ArithmeticExpression): Evaluator {
  switch (node.type) {
    case "number":
      return () => node.value;
    case "slot":
      return (_, slots) => Number(slots[node.index] ?? 0);
    case "variable":
      if (node.subscript === undefined) return (sh) => numberIn(sh, node.name, getScalar(sh, node.name));
      return (sh, slots) => numberIn(sh, node.name, getElement(sh, referenceTo(sh, node, slots)));
    case "unary":
      return compileUnary(node.operator, compile(node.operand));
    case "chain":
      return compileChain(compile(node.first), node.rest);
    case "choice": {
      const [test, whenTrue, whenFalse] = [compile(node.test), compile(node.whenTrue), compile(node.whenFalse)];
      return (sh, slots) => (test(sh, slots) ? whenTrue(sh, slots) : whenFalse(sh, slots));
    }
    case "assignment":
      return compileAssignment(node);
  }
}

function numberIn(sh: ShellProcess, name: string, value: string | undefined): Int {
  if (value !== undefined) return plainInteger(value) ?? evaluate(sh, value);
  if (sh.options.nounset && getValue(sh, name) === undefined) throw new FatalError(`${name}: unbound variable`);
  return 0;
}

function referenceTo(sh: ShellProcess, { name, subscript }: ArithmeticTarget, slots: readonly string[]): Reference {
  const filled = (text: string): string => text.replace(slotPattern, (_, index: string) => slots[Number(index)] ?? "");
  return { name, subscript: subscript && filled(expandSubscript(sh, subscript)) };
}

function operation(operator: string): Operation {
  return operations[operator as keyof typeof operations];
}

function compileUnary(operator: string, operand: Evaluator): Evaluator {
  if (operator === "+") return operand;
  if (operator === "!") return (sh, slots) => (operand(sh, slots) ? 0 : 1);
  const from = operator === "-" ? 0 : -1;
  return (sh, slots) => operations["-"](from, operand(sh, slots));
}

type Link = (left: Int, sh: ShellProcess, slots: readonly string[]) => Int;

function compileLink(operator: string, right: Evaluator): Link {
  if (operator === ",") return (_, sh, slots) => right(sh, slots);
  if (operator === "&&") return (left, sh, slots) => (left && right(sh, slots) ? 1 : 0);
  if (operator === "||") return (left, sh, slots) => (left || right(sh, slots) ? 1 : 0);
  const apply = operation(operator);
  return (left, sh, slots) => apply(left, right(sh, slots));
}

function compileChain(first: Evaluator, rest: [string, ArithmeticExpression][]): Evaluator {
  const links = rest.map(([operator, operand]) => compileLink(operator, compile(operand)));
  return (sh, slots) => {
    let value = first(sh, slots);
    for (const link of links) value = link(value, sh, slots);
    return value;
  };
}

function compileAssignment({
  target,
  operator,
  value,
  givesOld,
}: ArithmeticExpression & { type: "assignment" }): Evaluator {
  const right = compile(value);
  const apply = operator === "" ? undefined : operation(operator);
  const { name } = target;
  return (sh, slots) => {
    const element = target.subscript === undefined ? undefined : fixSubscript(sh, referenceTo(sh, target, slots));
    const old = apply ? numberIn(sh, name, element ? getElement(sh, element) : getScalar(sh, name)) : 0;
    const result = apply ? apply(old, right(sh, slots)) : right(sh, slots);
    if (element) assign(sh, element, String(result));
    else setScalar(sh, name, String(result));
    return givesOld ? old : result;
  };
}

/** Evaluates an index now, so that `a[i++] += 1` steps only once. */
function fixSubscript(sh: ShellProcess, { name, subscript = "" }: Reference): Reference {
  return { name, subscript: isAssociative(sh, name) ? subscript : String(evaluate(sh, subscript)) };
}
