import type { Context } from "../../command/context.js";
import type { Output } from "../../io/streams.js";
import { type Failure, TaintedText, type Taints, taintStream, whole } from "../../io/taint.js";
import { always, type Maybe } from "../../runtime/maybe.js";
import type { ShellProcess } from "../shell.js";
import { trackerOf } from "./tracker.js";

/** These print whole lines of their input, so each line keeps its own taints. */
const lineFilters = new Set(["cat", "tee", "sort", "uniq", "head", "tail", "tac", "grep", "shuf"]);
/** These turn each record into its own output. */
const recordFilters = new Set(["jq", "yq", "sed", "awk", "cut", "tr", "xargs"]);

/** Arguments that make a command of either kind count, number or join its records. Awk and sed say so themselves. */
const aggregating: Record<string, RegExp> = {
  cat: /^(-[a-zA-Z]*[nb]|--number)/,
  grep: /^(-[a-zA-Z]*[clLnb]|--count|--line-number|--byte-offset)/,
  uniq: /^(-[a-zA-Z]*c|--count)/,
  jq: /^(-[a-zA-Z]*[sn]|--slurp$|--null-input)|\b(inputs|input_line_number)\b/,
  yq: /^(ea|eval-all)$/,
};
/** Arguments that add a second input which affects every record, such as a list of lines to leave out. */
const sideInputs: Record<string, RegExp> = {
  grep: /^(-[a-zA-Z]*f|--file\b)/,
  jq: /^--(slurpfile|rawfile)$/,
  yq: /\bload\w*\(/,
  sed: /^(-[a-zA-Z]*f|--file\b)/,
  awk: /\bgetline\b|\bF?NR *== *F?NR\b|\bARGIND\b|\bFILENAME *==/,
};
const rewritingLines = /^(-[a-zA-Z]*[onbHA]|--only-matching)/;

function aggregates(name: string, args: readonly string[]): boolean {
  if (name === "xargs") return !args.some((arg) => /^-[a-zA-Z0]*[InL]/.test(arg));
  // Items that are joined by blanks or NULs can still be told apart.
  if (name === "tr") return /^(\\n|\n)$/.test(args.at(-2) ?? "") && !/^(\s|\\[0nt]+)$/.test(args.at(-1) ?? "");
  return !(lineFilters.has(name) || recordFilters.has(name)) || args.some((arg) => aggregating[name]?.test(arg));
}

/** The taints of what a command prints, given those of what it reads. `ofStdin` are those that its stdin has. */
export function passedOn(io: Context, taints: Taints, ofStdin: Taints = []): Taints {
  const { name: command, args } = io;
  const name = /^([ef]grep|rg)$/.test(command) ? "grep" : command === "gawk" ? "awk" : command;
  const isFromSide =
    args.some((arg) => sideInputs[name]?.test(arg)) && taints.some((taint) => !ofStdin.includes(taint));
  if (isFromSide || aggregates(name, args) || io.aggregates?.()) return whole(taints);
  const keepsLines = lineFilters.has(name) && (name === "sort" || !args.some((arg) => rewritingLines.test(arg)));
  return keepsLines ? taints : taints.map((taint) => (taint.isGap ? taint : { failure: taint.failure }));
}

/** Notes that the running command has failed, before it says so. `message` is its error, which with `isPrinted` goes to stdout. */
export function fail(sh: ShellProcess, label: string, message: string, isPrinted: boolean): void {
  const failure: Failure = { label, run: sh.run.failures, isHandled: false };
  sh.run.failures.exist = true;
  trackerOf(sh).addCauses([failure]);
  const [stdout, stderr] = [sh.descriptors[1]?.output, sh.descriptors[2]?.output];
  if (!stdout) return;
  // An error message in the same stream is tainted too.
  const text = new TaintedText(stdout);
  if (isPrinted || stderr === stdout) text.add(message);
  taintStream(stdout, [text.taintFor(failure)]);
}

/** Wraps the stdout of a command whose arguments are tainted, to record which lines it prints. */
function tainting(output: Output, taints: Taints): Output {
  if (output.isEnd) return output;
  const text = new TaintedText(output);
  const markStream = (): void =>
    taintStream(
      output,
      taints.map(({ failure }) => text.taintFor(failure)),
    );
  markStream();
  return new Proxy(output, {
    get(target, key) {
      if (key !== "write") return Reflect.get(target, key);
      const write: Output["write"] = (piece, budget) => {
        // A reader was told that the command had printed nothing, and must now be told otherwise.
        const isFirstText = piece !== "" && text.isEmpty;
        text.add(piece);
        if (isFirstText) markStream();
        return target.write(piece, budget);
      };
      return write;
    },
  });
}

/** Builtins that assign each argument separately, so that one tainted argument does not taint the others. */
const assigning = new Set(["declare", "export", "local", "readonly", "set", "typeset"]);

/** Runs a command in a run where a call has failed. If its arguments or environment are tainted, so is its output. */
export function runTracked(
  sh: ShellProcess,
  name: string,
  args: readonly string[],
  isBuiltin: boolean,
  run: () => Maybe<number>,
): Maybe<number> {
  if (!isBuiltin) readEnvironment(sh, name, args);
  if (!assigning.has(name)) sh.tracker?.mergeWords();
  const { taints } = sh;
  const stdout = sh.descriptors[1];
  const prints = !isBuiltin || (name === "printf" && !args[0]?.startsWith("-v"));
  if (!taints || !prints || !stdout?.output) return run();
  sh.setDescriptor(1, { ...stdout, output: tainting(stdout.output, taints) });
  return always(run, () => sh.setDescriptor(1, stdout));
}

/** A tainted exported variable taints a command only if the command names it or reads all variables. */
function readEnvironment(sh: ShellProcess, command: string, args: readonly string[]): void {
  if (!/^(jq|yq|g?awk|envsubst|printenv|env)$/.test(command)) return;
  const takesAll = command === "envsubst" || (args.length === 0 && command.endsWith("env"));
  for (const [name, variable] of sh.variables.entries()) {
    const isRead = (): boolean => takesAll || (command !== "env" && args.some((arg) => arg.includes(name)));
    if (variable.taints && variable.has("x") && isRead()) trackerOf(sh).absorb(variable.taints);
  }
}
