import type { TestBinaryExpression, TestExpression } from "unbash";
import { compileRegex, escapeRegex, type Regex } from "../../pattern/regex.js";
import { maxPatternLength } from "../../pattern/tree.js";
import { UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { evaluate } from "../arithmetic/evaluate.js";
import type { Escape } from "../expansion/sinks.js";
import { compilePattern, compileWordText, type Expander } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { assignArray, isAssociative, isSet } from "../variables/access.js";
import { catchingExpansionErrors, matchesPattern } from "./branches.js";
import { binaryPredicates, integerPredicates, unaryPredicates } from "./predicates.js";

const toStatus = (holds: boolean): number => (holds ? 0 : 1);

/** `[[ ... ]]` */
export function compileConditional(expression: TestExpression, source: ScriptText): Step {
  return catchingExpansionErrors(compile(expression, source));
}

function compile(node: TestExpression, source: ScriptText): Step {
  switch (node.type) {
    case "TestGroup":
      return compile(node.expression, source);
    case "TestNot": {
      const operand = compile(node.operand, source);
      return node.negations.length % 2 === 0 ? operand : (sh) => after(operand(sh), (status) => toStatus(status !== 0));
    }
    case "TestLogical": {
      const goesOn = (status: number): boolean => (status === 0) === (node.operator === "&&");
      return node.operands
        .map((operand) => compile(operand, source))
        .reduce((left, right) => (sh) => after(left(sh), (status) => (goesOn(status) ? right(sh) : status)));
    }
    case "TestUnary": {
      const holds = unaryPredicates.get(node.operator);
      if (!holds) throw source.syntaxError(`unknown test ${node.operator}`, node.pos);
      const expand = compileWordText(node.operand, source);
      const array = node.operator === "-v" ? computedElement.exec(node.operand.text)?.[1] : undefined;
      if (array) return (sh) => after(expand(sh), (text) => toStatus(hasElement(sh, array, text)));
      return (sh) => after(expand(sh), (operand) => toStatus(holds(sh, operand)));
    }
    case "TestBinary":
      return compileBinary(node, source);
  }
}

/** `map[$key]`, in quotes or not. With `\"` in it, the script is asking for the subscript to be read twice. */
const computedElement = /^"?([A-Za-z_]\w*)\[(?!.*\\").*\$.*\]"?$/s;

/** The text is `name[...]` with its subscript expanded, so quotes and `$` in that are part of the key. */
function hasElement(sh: ShellProcess, name: string, text: string): boolean {
  const subscript = text.slice(name.length + 1, -1);
  return subscript !== "" && isSet(sh, { name, subscript, isComputed: true });
}

function compileBinary({ operator, left, right, pos }: TestBinaryExpression, source: ScriptText): Step {
  const expandLeft = compileWordText(left, source);
  const comparing =
    (expandRight: Expander<string>, compare: (sh: ShellProcess, left: string, right: string) => Maybe<number>): Step =>
    (sh) =>
      after(expandLeft(sh), (first) => after(expandRight(sh), (second) => compare(sh, first, second)));
  if (operator === "=~") return comparing(compileWordText(right, source, protectInRegex), matchRegex);
  if (operator === "=" || operator === "==" || operator === "!=") {
    return comparing(compilePattern(right, source), (sh, text, pattern) =>
      after(matchesPattern(sh, text, pattern), (matches) => toStatus(matches !== (operator === "!="))),
    );
  }
  const expandRight = compileWordText(right, source);
  const numbers = integerPredicates.get(operator);
  if (numbers) return comparing(expandRight, (sh, a, b) => toStatus(numbers(evaluate(sh, a), evaluate(sh, b))));
  const holds = binaryPredicates.get(operator);
  if (!holds) throw source.syntaxError(`unknown test ${operator}`, pos);
  return comparing(expandRight, (sh, a, b) => toStatus(holds(sh, a, b)));
}

/** Inside an open bracket a backslash would be a member of the set. */
const protectInRegex: Escape = (text, before) => {
  // Too long to compile anyway.
  if (before.length > maxPatternLength) return text;
  const outsideBrackets = before.replace(/\\.|\[\^?\]?(?:\[:\w+:\]|\[(?!:)|[^[\]])*\]/gs, "");
  return outsideBrackets.includes("[") ? text : escapeRegex(text);
};

function matchRegex(sh: ShellProcess, text: string, pattern: string): Maybe<number> {
  let regex: Regex;
  try {
    regex = compileRegex(pattern, { dialect: "extended", strict: true, ignoreCase: sh.options.nocasematch });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return after(sh.report(error), () => 2);
  }
  return after(regex.exec(text, sh.budget), (match) => {
    // Whatever a script declared it as, it becomes a plain indexed array.
    if (sh.variables.get("BASH_REMATCH")?.attributes || isAssociative(sh, "BASH_REMATCH")) {
      sh.variables.put("BASH_REMATCH", undefined);
    }
    assignArray(sh, "BASH_REMATCH", match?.groups.map((group) => group ?? "") ?? []);
    return toStatus(match !== undefined);
  });
}
