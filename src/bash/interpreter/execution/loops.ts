import type { ArithmeticExpression, ArithmeticFor, For, While } from "unbash";
import { brokenPipe } from "../../io/pipe.js";
import { after, always, type Maybe, repeat } from "../../runtime/maybe.js";
import { compileArithmetic } from "../arithmetic/compile.js";
import type { Int } from "../arithmetic/integers.js";
import { compileFields, type Expander } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { taintLoopResults } from "../taint/loops.js";
import { noteTest } from "../taint/tracker.js";
import { setScalar } from "../variables/access.js";
import { isName } from "../variables/reference.js";
import { catchingExpansionErrors } from "./branches.js";
import { endsEarly } from "./early-stop.js";
import { closingSubstitutions } from "./redirect.js";
import { compileList } from "./script.js";
import { asCondition, refusal } from "./status.js";

/** Runs `body` for as long as `proceed` says so, and handles `break` and `continue`. */
function runLoop(sh: ShellProcess, text: string, proceed: () => Maybe<boolean>, body: Step): Maybe<number> {
  let status = 0;
  /** Set once `endsEarly` has said no, so that it is not asked again. */
  let mustGoOn = false;
  const afterBody = (bodyStatus: number): Maybe<boolean> => {
    status = bodyStatus;
    if (sh.flow && !resumesHere(sh)) return false;
    if (sh.descriptors[1]?.output?.broken && !mustGoOn) {
      if (endsEarly(sh, text)) {
        status = brokenPipe.exitCode;
        return false;
      }
      mustGoOn = true;
    }
    return sh.budget.spend(64)?.then(() => true) ?? true;
  };
  const afterTest = (goesOn: boolean): Maybe<boolean> => {
    if (sh.flow) return afterBody(sh.status);
    return goesOn && after(body(sh), afterBody);
  };
  sh.loopDepth++;
  const finished = always(
    () => repeat(() => after(proceed(), afterTest)),
    () => sh.loopDepth--,
  );
  return after(finished, () => status);
}

/** Counts this loop against the levels of a `break` or `continue`, and gives whether it goes on. */
function resumesHere(sh: ShellProcess): boolean {
  const { flow } = sh;
  if (flow?.kind !== "break" && flow?.kind !== "continue") return false;
  if (--flow.levels > 0) return false;
  sh.flow = undefined;
  return flow.kind === "continue";
}

export function compileWhile(node: While, source: ScriptText): Step {
  const test = asCondition(compileList(node.clause, source));
  const body = compileList(node.body, source);
  const text = source.text.slice(node.pos, node.end);
  return (sh) => {
    const goesOn = (status: number): boolean => {
      const isOn = (noteTest(sh, status) === 0) === (node.kind === "while");
      if (!isOn && sh.tracker) taintLoopResults(sh, text, sh.taints);
      return isOn;
    };
    return runLoop(sh, text, () => after(test(sh), goesOn), body);
  };
}

export function compileFor(node: For, source: ScriptText): Step {
  const name = node.name.text;
  if (!isName(name)) return refusal(`for: ${name} is not a variable name`);
  const expand: Expander<readonly string[]> = node.wordlist
    ? compileFields(node.wordlist, source)
    : (sh) => sh.positional.all();
  const body = compileList(node.body, source);
  const text = source.text.slice(node.pos, node.end);
  return closingSubstitutions((sh) => {
    sh.tracker?.beginCommand();
    return after(expand(sh), (values) => {
      const taints = (node.wordlist ? sh.tracker?.words : sh.tracker?.positional) ?? [];
      let index = 0;
      const takeNext = (): boolean => {
        const value = values[index++];
        if (value === undefined) {
          taintLoopResults(sh, text, taints);
          return false;
        }
        sh.tracker?.forgetValues(taints);
        // A nameref is pointed at each word in turn, not assigned through.
        if (sh.variables.get(name)?.has("n")) sh.variables.setValue(sh.variables.own(name), value);
        else setScalar(sh, name, value);
        return true;
      };
      return runLoop(sh, text, takeNext, body);
    });
  });
}

export function compileArithmeticFor(node: ArithmeticFor, source: ScriptText): Step {
  const compile = (part: ArithmeticExpression | undefined): Expander<Int> =>
    part ? compileArithmetic(source.text.slice(part.pos, part.end)) : () => 1;
  const [initialize, test, update] = [compile(node.initialize), compile(node.test), compile(node.update)];
  const body = compileList(node.body, source);
  const text = source.text.slice(node.pos, node.end);
  return catchingExpansionErrors((sh) => {
    let prepare = initialize;
    const check = (): Maybe<boolean> => {
      prepare = update;
      return after(test(sh), Boolean);
    };
    const proceed = (): Maybe<boolean> => {
      sh.tracker?.forgetValues();
      return after(prepare(sh), check);
    };
    return runLoop(sh, text, proceed, body);
  });
}
