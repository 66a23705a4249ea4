import { parse, type Statement } from "unbash";
import type { Budget } from "../../runtime/budget.js";
import { Stop } from "../../runtime/errors.js";
import { runBriefly, tooSlow } from "../../runtime/guard.js";
import { enforce } from "../../runtime/limits.js";
import { after, always, attempt, type Maybe, mapEach } from "../../runtime/maybe.js";
import { ExpansionError, FatalError, ScriptSyntaxError } from "../errors.js";
import { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { asDerived } from "../taint/tracker.js";
import { compileList } from "./script.js";
import { sequence } from "./status.js";

/** Parsing and compiling cannot yield, so past these lengths they run under a time limit. */
const longScript = 256 * 1024;
const longLine = 64 * 1024;
const guardMs = 150;
const guardAttempts = 3;

/** Runs a script. It is compiled whole first, so a syntax error anywhere runs nothing. */
export function runText(sh: ShellProcess, text: string): Maybe<number> {
  enforce(sh.budget.limits, "scriptSize", text.length);
  let held = 0;
  const hold = (size: number): void => {
    held += size;
    sh.budget.hold(size);
  };
  const reject = (error: unknown): Maybe<Step> => {
    if (!(error instanceof ScriptSyntaxError)) throw error;
    return after(sh.report(error), () => () => error.exitCode);
  };
  const compile = (): Maybe<Step> => attempt(() => compileScript(new ScriptText(text), sh.budget, hold), reject);
  return always(
    () => after(compile(), (script) => asDerived(sh, () => script(sh))),
    () => sh.budget.hold(-held),
  );
}

/** The memory that code of this length may take once compiled. What passes `longLine` is taken to be data. */
export function compiledSize(length: number): number {
  return length + Math.min(length, longLine) * 200;
}

function compileScript(source: ScriptText, budget: Budget, hold: (size: number) => void): Maybe<Step> {
  const compileLine = (commands: Statement[]): Maybe<Step> => {
    const start = (commands[0] as Statement).pos;
    const length = (commands.at(-1) as Statement).end - start;
    const mayBeLong =
      length > longLine || (source.text.length > longScript && source.text.slice(start, start + length).includes("<<"));
    hold(compiledSize(length));
    return after(budget.spend(8 * length), () =>
      guarded(() => recovering(compileList({ commands }, source)), mayBeLong, budget),
    );
  };
  return after(
    guarded(() => parse(source.text), source.text.length > longScript, budget),
    (script) => {
      source.rejectErrors(script);
      return after(mapEach(groupByLine(script.commands, source.text), compileLine), (lines) => {
        source.rejectErrors(script);
        return sequence(lines);
      });
    },
  );
}

/** Work that runs out of time is tried again, since a busy machine can make a quick step look slow. */
function guarded<T>(work: () => T, isLong: boolean, budget: Budget, attemptsLeft = guardAttempts): Maybe<T> {
  const result = isLong ? runBriefly(work, guardMs) : work();
  if (result !== tooSlow) return result;
  if (attemptsLeft > 1) return after(budget.tick(), () => guarded(work, isLong, budget, attemptsLeft - 1));
  throw new Stop("limit", `the script has too many commands to read in ${guardMs} ms, and none ran. Use a loop.`);
}

function groupByLine(statements: readonly Statement[], text: string): Statement[][] {
  const lines: Statement[][] = [];
  let previous: Statement | undefined;
  for (const statement of statements) {
    if (previous && !text.slice(previous.end, statement.pos).includes("\n")) lines.at(-1)?.push(statement);
    else lines.push([statement]);
    previous = statement;
  }
  return lines;
}

/** After a failed expansion, bash gives up the line and goes on with the next. */
function recovering(line: Step): Step {
  return (sh) =>
    attempt(
      () => line(sh),
      (error) => {
        if (!(error instanceof ExpansionError) || error instanceof FatalError || sh.options.errexit) throw error;
        sh.status = 1;
        return after(sh.report(error), () => 1);
      },
    );
}
