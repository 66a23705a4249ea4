import type { ArithmeticCommand, Case, If } from "unbash";
import { compileGlob } from "../../pattern/glob.js";
import { after, attempt, type Maybe } from "../../runtime/maybe.js";
import { compileArithmetic } from "../arithmetic/compile.js";
import { ExpansionError, FatalError } from "../errors.js";
import { compilePattern, compileWordText, type Expander } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { noteTest } from "../taint/tracker.js";
import { compileList } from "./script.js";
import { asCondition, succeed } from "./status.js";

export function compileIf(node: If, source: ScriptText): Step {
  const branches = [node, ...node.elif].map((branch) => ({
    test: asCondition(compileList(branch.clause, source)),
    body: compileList(branch.then, source),
  }));
  return branches.reduceRight<Step>(
    (otherwise, { test, body }) =>
      (sh) =>
        after(test(sh), (status) => (sh.flow ? status : noteTest(sh, status) === 0 ? body(sh) : otherwise(sh))),
    node.else ? compileList(node.else, source) : succeed,
  );
}

export function matchesPattern(sh: ShellProcess, text: string, pattern: string): Maybe<boolean> {
  return compileGlob(pattern, { ignoreCase: sh.options.nocasematch }).test(text, sh.budget);
}

function matchesAny(sh: ShellProcess, text: string, patterns: readonly Expander<string>[], from = 0): Maybe<boolean> {
  const expand = patterns[from];
  if (!expand) return false;
  const matches = after(expand(sh), (pattern) => matchesPattern(sh, text, pattern));
  return after(matches, (found) => found || matchesAny(sh, text, patterns, from + 1));
}

export function compileCase(node: Case, source: ScriptText): Step {
  const expandSubject = compileWordText(node.word, source);
  const items = node.items.map(({ pattern, body, terminator }) => ({
    patterns: pattern.map((word) => compilePattern(word, source)),
    body: compileList(body, source),
    terminator,
  }));
  const runFrom = (
    sh: ShellProcess,
    subject: string,
    index: number,
    status: number,
    fellThrough: boolean,
  ): Maybe<number> => {
    const item = items[index];
    if (!item) return status;
    return after(fellThrough || matchesAny(sh, subject, item.patterns), (matches) => {
      if (!matches) return runFrom(sh, subject, index + 1, status, false);
      const goesOn = item.terminator === ";&" || item.terminator === ";;&";
      return after(item.body(sh), (result) =>
        goesOn && !sh.flow ? runFrom(sh, subject, index + 1, result, item.terminator === ";&") : result,
      );
    });
  };
  return (sh) => {
    sh.tracker?.beginCommand();
    return after(expandSubject(sh), (subject) => runFrom(sh, subject, 0, 0, false));
  };
}

/** In `(( ))` and `[[ ]]`, bad arithmetic fails that command alone. */
export function catchingExpansionErrors(step: Step): Step {
  return (sh) =>
    attempt(
      () => step(sh),
      (error) => {
        if (!(error instanceof ExpansionError) || error instanceof FatalError) throw error;
        return after(sh.report(error), () => 1);
      },
    );
}

export function compileArithmeticCommand({ body }: ArithmeticCommand): Step {
  const compute = compileArithmetic(body);
  return catchingExpansionErrors((sh) => after(compute(sh), (value) => (value ? 0 : 1)));
}
