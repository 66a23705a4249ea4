import type {
  ParameterCaseOperation,
  ParameterOperation,
  ParameterRemoveOperation,
  ParameterReplaceOperation,
  ParameterSliceOperation,
} from "unbash";
import { decodeInTurns, quoteInTurns } from "../../io/long-quoting.js";
import { eachPiece, joinEach, joinedInTurns, mapPieces, sliceInTurns, sumPieces } from "../../io/pieces.js";
import { compileGlob } from "../../pattern/glob.js";
import type { Glob } from "../../pattern/glob-types.js";
import type { Budget } from "../../runtime/budget.js";
import { enforce } from "../../runtime/limits.js";
import { after, each, type Maybe, mapEach } from "../../runtime/maybe.js";
import { changeCase, charLength, sliceChars, splitIntoBytes } from "../../text/text.js";
import { compileArithmetic } from "../arithmetic/compile.js";
import { ExpansionError } from "../errors.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { getValue, resolve } from "../variables/access.js";
import { attributeLetters, declaration, keyValueText } from "../variables/describe.js";
import type { Reference } from "../variables/reference.js";
import { countsBytes } from "./lookup.js";
import type { List } from "./sinks.js";
import { compilePattern, compileWordText } from "./word.js";

/** What follows the name in `${name...}`, applied to the value. */
type Operator = (sh: ShellProcess, value: string | List, reference: Reference) => Maybe<string | List>;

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

function mapValue(
  sh: ShellProcess,
  value: string | List,
  change: (text: string) => Maybe<string>,
): Maybe<string | List> {
  if (typeof value === "string") return change(value);
  let size = 0;
  const changeItem = (item: string): Maybe<string> =>
    after(change(item), (changed) => {
      size += changed.length;
      sh.budget.checkSize(size);
      return after(sh.budget.spend(changed.length + 16), () => changed);
    });
  return after(mapEach(value.items, changeItem), (items) => ({ items, star: value.star }));
}

function compileRemove({ operator, operand }: ParameterRemoveOperation, source: ScriptText): Operator {
  const expandPattern = compilePattern(operand, source);
  const longest = operator.length === 2;
  const remove = (sh: ShellProcess, glob: Glob, text: string): Maybe<string> =>
    operator.startsWith("#")
      ? after(glob.matchPrefix(text, longest, sh.budget), (end) => (end < 0 ? text : text.slice(end)))
      : after(glob.matchSuffix(text, longest, sh.budget), (start) => (start < 0 ? text : text.slice(0, start)));
  return (sh, value) =>
    after(expandPattern(sh), (pattern) => {
      const glob = compileGlob(pattern);
      return mapValue(sh, value, (text) => remove(sh, glob, text));
    });
}

interface Span {
  start: number;
  end: number;
}

function replaceSpans(
  sh: ShellProcess,
  text: string,
  spans: Span[],
  replace: (match: string) => string,
): Maybe<string> {
  let result = "";
  let copied = 0;
  const replaced = each(spans, ({ start, end }) => {
    const piece = text.slice(copied, start) + replace(text.slice(start, end));
    sh.budget.checkSize(result.length + piece.length);
    result += piece;
    copied = end;
    return sh.budget.spend(8);
  });
  return after(replaced, () => result + text.slice(copied));
}

function compileReplace({ operator, pattern, replacement }: ParameterReplaceOperation, source: ScriptText): Operator {
  const expandPattern = compilePattern(pattern, source);
  const expandTemplate = compileWordText(replacement, source, (text) => text.replace(/[\\&]/g, "\\$&"));
  const expandReplacement = (sh: ShellProcess): Maybe<string[]> =>
    after(expandTemplate(sh), (template) => stretchesOf(template, sh.budget));
  const find = (sh: ShellProcess, glob: Glob, isEmpty: boolean, text: string): Maybe<Span[]> => {
    if (operator === "/#") return after(glob.matchPrefix(text, true, sh.budget), (end) => span(0, end));
    if (operator === "/%") return after(glob.matchSuffix(text, true, sh.budget), (start) => span(start, text.length));
    return isEmpty ? [] : glob.find(text, operator === "//", sh.budget);
  };
  return (sh, value) =>
    after(expandPattern(sh), (globText) =>
      after(expandReplacement(sh), (stretches) => {
        const glob = compileGlob(globText, { ignoreCase: sh.options.nocasematch });
        const replace = (match: string): string => {
          sh.budget.checkSize((stretches.length - 1) * match.length);
          return stretches.length === 1 ? (stretches[0] as string) : stretches.join(match);
        };
        return mapValue(sh, value, (text) =>
          after(find(sh, glob, globText === "", text), (at) => replaceSpans(sh, text, at, replace)),
        );
      }),
    );
}

function span(start: number, end: number): Span[] {
  return start < 0 || end < 0 ? [] : [{ start, end }];
}

/** The stretches of a replacement between its unquoted `&`s, which stand for the match, as in bash 5.2. */
function stretchesOf(template: string, budget: Budget): Maybe<string[]> {
  if (!/[\\&]/.test(template)) return [template];
  const stretches: string[] = [];
  let stretch = "";
  let isEscaped = false;
  const read = (piece: string): void => {
    const parts: string[] = [];
    for (const [token] of piece.matchAll(/[\\&]|[^\\&]+/g)) {
      if (isEscaped) parts.push(token === "&" || token === "\\" ? token : `\\${token}`);
      else if (token === "&") {
        enforce(budget.limits, "words", stretches.push(stretch + parts.splice(0).join("")));
        stretch = "";
      } else if (token !== "\\") parts.push(token);
      isEscaped = !isEscaped && token === "\\";
    }
    stretch += parts.join("");
  };
  return after(eachPiece(template, budget, read), () => [...stretches, isEscaped ? `${stretch}\\` : stretch]);
}

function compileSlice(operation: ParameterSliceOperation): Operator {
  const computeOffset = compileArithmetic(operation.offset.text);
  const computeLength = operation.length && compileArithmetic(operation.length.text);
  return (sh, value, reference) =>
    after(computeOffset(sh), (offset) =>
      after(computeLength?.(sh), (length = Number.POSITIVE_INFINITY) =>
        slice(sh, value, reference, Number(offset), Number(length)),
      ),
    );
}

function slice(
  sh: ShellProcess,
  value: string | List,
  reference: Reference,
  offset: number,
  length: number,
): Maybe<string | List> {
  const text = typeof value === "string" ? value : reference.subscript && getValue(sh, reference.name);
  if (typeof text !== "string")
    return { ...(value as List), items: sliceList(sh, value as List, reference, offset, length) };
  const { budget } = sh;
  const chars = countsBytes(sh) ? mapPieces(text, budget, splitIntoBytes) : text;
  return after(chars, (all) => after(sliceText(all, offset, length, budget), (part) => joinedInTurns(part, budget)));
}

function sliceText(text: string, offset: number, length: number, budget: Budget): Maybe<string> {
  return after(offset < 0 || length < 0 ? sumPieces(text, budget, charLength) : 0, (total) => {
    const start = offset < 0 ? total + offset : offset;
    if (start < 0) return "";
    const end = length < 0 ? total + length : start + length;
    if (end < start && start <= total) throw new ExpansionError(`${length}: substring expression < 0`);
    return sliceInTurns(text, start, Math.max(start, end), budget);
  });
}

function sliceList(
  sh: ShellProcess,
  list: List,
  { name, subscript }: Reference,
  offset: number,
  length: number,
): string[] {
  if (length < 0) throw new ExpansionError(`${length}: substring expression < 0`);
  const items = subscript === undefined ? [sh.scriptName, ...list.items] : list.items;
  const array = subscript === undefined ? undefined : getValue(sh, name);
  const sparse = typeof array === "object" && !array.associative && array.end > array.length ? array : undefined;
  const index = offset < 0 ? (sparse?.end ?? items.length) + offset : offset;
  const start = sparse && index >= 0 ? sparse.keys().findIndex((key) => (key as number) >= index) : index;
  return start < 0 ? [] : items.slice(start, start + length);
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
