import type { ParameterRemoveOperation, ParameterReplaceOperation } from "unbash";
import { eachPiece } from "../../io/pieces.js";
import { compileGlob } from "../../pattern/glob.js";
import type { Glob, Span } from "../../pattern/glob-types.js";
import type { Budget } from "../../runtime/budget.js";
import { enforce } from "../../runtime/limits.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { mapValue, type Operator } from "./operator.js";
import { compilePattern, compileWordText } from "./word.js";

export function compileRemove({ operator, operand }: ParameterRemoveOperation, source: ScriptText): Operator {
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

export function compileReplace(
  { operator, pattern, replacement }: ParameterReplaceOperation,
  source: ScriptText,
): Operator {
  const expandPattern = compilePattern(pattern, source);
  const expandTemplate = compileWordText(replacement, source, (text) => text.replace(/[\\&]/g, "\\$&"));
  const expandReplacement = (sh: ShellProcess): Maybe<string[]> =>
    after(expandTemplate(sh), (template) => splitAtAmpersands(template, sh.budget));
  const find = (sh: ShellProcess, glob: Glob, isEmpty: boolean, text: string): Maybe<Span[]> => {
    if (operator === "/#") return after(glob.matchPrefix(text, true, sh.budget), (end) => span(0, end));
    if (operator === "/%") return after(glob.matchSuffix(text, true, sh.budget), (start) => span(start, text.length));
    return isEmpty ? [] : glob.find(text, operator === "//", sh.budget);
  };
  return (sh, value) =>
    after(expandPattern(sh), (globText) =>
      after(expandReplacement(sh), (segments) => {
        const glob = compileGlob(globText, { ignoreCase: sh.options.nocasematch });
        const replace = (match: string): string => {
          sh.budget.checkSize((segments.length - 1) * match.length);
          return segments.length === 1 ? (segments[0] as string) : segments.join(match);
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
function splitAtAmpersands(template: string, budget: Budget): Maybe<string[]> {
  if (!/[\\&]/.test(template)) return [template];
  const segments: string[] = [];
  let segment = "";
  let isEscaped = false;
  const read = (piece: string): void => {
    const parts: string[] = [];
    for (const [token] of piece.matchAll(/[\\&]|[^\\&]+/g)) {
      if (isEscaped) parts.push(token === "&" || token === "\\" ? token : `\\${token}`);
      else if (token === "&") {
        enforce(budget.limits, "words", segments.push(segment + parts.splice(0).join("")));
        segment = "";
      } else if (token !== "\\") parts.push(token);
      isEscaped = !isEscaped && token === "\\";
    }
    segment += parts.join("");
  };
  return after(eachPiece(template, budget, read), () => [...segments, isEscaped ? `${segment}\\` : segment]);
}
