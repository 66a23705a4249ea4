import type { ParameterCaseOperation, ParameterOperation } from "unbash";
import { decodeInTurns, quoteInTurns } from "../../io/long-quoting.js";
import { joinEach, mapPieces } from "../../io/pieces.js";
import { compileGlob } from "../../pattern/glob.js";
import type { Budget } from "../../runtime/budget.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { changeCase, sliceChars } from "../../text/text.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { getValue, resolve } from "../variables/access.js";
import { attributeLetters, declaration, keyValueText } from "../variables/describe.js";
import { mapValue, type Operator } from "./operator.js";
import { compileRemove, compileReplace } from "./replace.js";
import { compileSlice } from "./slice.js";
import { compilePattern } from "./word.js";

export function compileOperator(operation: ParameterOperation, source: ScriptText): Operator | undefined {
  switch (operation.type) {
    case "Remove":
      return compileRemove(operation, source);
    case "Replace":
      return compileReplace(operation, source);
    case "Slice":
      return operation.offset.text === "" && !operation.length ? undefined : compileSlice(operation);
    case "CaseModification":
      return compileCaseChange(operation, source);
    case "Transform":
      return transforms.get(operation.operand.text);
    default:
      return undefined;
  }
}

function compileCaseChange({ operator, operand }: ParameterCaseOperation, source: ScriptText): Operator {
  const expandPattern = operand?.text ? compilePattern(operand, source) : undefined;
  const upper = operator.startsWith("^");
  const change = (sh: ShellProcess, pattern: string | undefined, text: string): Maybe<string> => {
    const head = operator.length === 2 ? text : sliceChars(text, 0, 1);
    const glob = pattern === undefined ? undefined : compileGlob(pattern);
    const changeChar = (char: string): Maybe<string> =>
      after(glob?.test(char, sh.budget), (matches) => (matches ? changeCase(char, upper) : char));
    const changed = mapPieces(head, sh.budget, (piece) =>
      glob ? joinEach([...piece], "", sh.budget, changeChar) : changeCase(piece, upper),
    );
    return after(changed, (start) => start + text.slice(head.length));
  };
  return (sh, value) =>
    after(expandPattern?.(sh), (pattern) => mapValue(sh, value, (text) => change(sh, pattern, text)));
}

function eachItem(change: (text: string, budget: Budget) => Maybe<string>): Operator {
  return (sh, value) => mapValue(sh, value, (text) => change(text, sh.budget));
}

const quoted = eachItem((text, budget) => quoteInTurns(text, "single", budget));

const inCase = (upper: boolean): Operator =>
  eachItem((text, budget) => mapPieces(text, budget, (piece) => changeCase(piece, upper)));

function keysAndValues(asWords: boolean): Operator {
  return (sh, value, reference) => {
    const array = getValue(sh, reference.name);
    if (typeof value === "string" || typeof array !== "object") return quoted(sh, value, reference);
    if (!asWords) return keyValueText(array, sh.budget);
    const items: string[] = [];
    const listed = each(array.keys(), (key) => {
      items.push(String(key), array.get(key) as string);
      return sh.budget.spend(16);
    });
    return after(listed, () => ({ ...value, items }));
  };
}

const transforms = new Map<string, Operator>([
  ["Q", quoted],
  ["E", eachItem((source, budget) => after(decodeInTurns(source, "ansi-c", budget), ({ text }) => text))],
  ["U", inCase(true)],
  ["L", inCase(false)],
  ["u", eachItem((text) => text.replace(/^./su, (char) => changeCase(char, true)))],
  ["K", keysAndValues(false)],
  ["k", keysAndValues(true)],
  ["a", (sh, value, target) => mapValue(sh, value, () => attributeLetters(sh.variables.get(resolve(sh, target).name)))],
  [
    "A",
    (sh, value, target) => {
      const { name } = resolve(sh, target);
      const variable = sh.variables.get(name);
      if (!variable) return "";
      if (typeof value !== "string") return declaration(name, variable, sh.budget);
      const letters = attributeLetters(variable);
      const head = `${letters ? `declare -${letters} ` : ""}${name}=`;
      return after(quoteInTurns(value, "single", sh.budget), (text) => head + text);
    },
  ],
]);
