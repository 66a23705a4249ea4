import type { Command } from "../../command/command.js";
import { type CommandInvocation, defineCommand } from "../../command/define.js";
import { FileError } from "../../fs/errors.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { LimitError } from "../../runtime/limits.js";
import { runTask, type Task, wait } from "../../runtime/task.js";
import { preview } from "../../text/text.js";
import { aggregates } from "./aggregation.js";
import { compileProgram, jumps } from "./compile.js";
import { assignmentForm } from "./main-input.js";
import { parseProgram } from "./parse.js";
import { Runtime } from "./runtime.js";
import { fatal } from "./values.js";

const options = {
  fieldSeparator: { short: "F", value: "FS", help: "split fields at this character or regex" },
  assign: { short: "v", value: "NAME=VALUE", help: "set a variable first" },
  file: { short: "f", value: "FILE", help: "read the program from a file" },
  source: { short: "e", value: "PROGRAM" },
  csv: { short: "k", help: "read CSV, with quoted fields" },
  include: { short: "i", value: "inplace", help: "replace each file with what is printed for it" },
  reInterval: { short: "r" },
  version: { short: "V" },
} as const;

type AwkInvocation = CommandInvocation<typeof options>;

/** As in `[\200-\377]`, which would match nothing in valid text. */
const byteInBrackets = /\\([23][0-7]{2}|x[89a-f][\da-f])\]/i;

/** The analysis cannot yield, and takes more than linear time. */
const longestAnalysed = 8 * 1024;

function defineAwk(name: string): Command {
  return defineCommand({
    name,
    longArguments: true,
    summary: "Run a program on each line and its fields",
    operands: "'PROGRAM' [FILE | NAME=VALUE]...",
    options,
    optionsFirst: true,
    notes: `POSIX awk, and from gawk: gensub, match(s, re, array), asort, asorti, PROCINFO["sorted_in"], a[i][j],
strftime, mktime, systime, strtonum, patsplit, FPAT, FIELDWIDTHS, RT, IGNORECASE, switch, BEGINFILE, ENDFILE.`,
    run: (invocation) => runTask(run(invocation)),
  });
}

export const awk: Command = defineAwk("awk");
export const gawk: Command = defineAwk("gawk");

function* run(invocation: AwkInvocation): Task<number> {
  const { options, operands, io } = invocation;
  if (options.version) {
    yield* wait(io.print("awk (mcpsh), compatible with GNU Awk 5\n"));
    return 0;
  }
  const source = yield* takeProgramText(invocation);
  if (io.readsBytes && byteInBrackets.test(source)) {
    throw fatal("brackets match whole characters here, even with LC_ALL=C", "For all but ASCII, write [^\\x00-\\x7f].");
  }
  const compiled = compileProgram(source);
  const runtime = new Runtime(compiled, io, options.csv ?? false);
  configure(runtime, invocation);
  const separator = runtime.text(runtime.variables.ORS);
  let isAggregate: boolean | undefined;
  io.aggregates = () =>
    (isAggregate ??= source.length > longestAnalysed || aggregates(parseProgram(source), separator));
  runtime.variables.ARGC = operands.length + 1;
  yield* runtime.fill(runtime.builtinArray("ARGV"), [io.name, ...operands], (text) => runtime.imported(text), 0);
  try {
    yield* runPhases(runtime, compiled.readsInput);
    yield* runtime.streams.closeAll();
    return runtime.exitCode;
  } catch (error) {
    // What was printed before the failure is kept.
    yield* error instanceof ShellError ? runtime.streams.closeAll() : runtime.streams.flushAll();
    if (error === jumps.next) throw fatal("next is not allowed in BEGIN or END");
    throw error instanceof RangeError && /stack/.test(error.message)
      ? new LimitError("depth", io.budget.limits)
      : error;
  } finally {
    runtime.streams.abandon();
  }
}

/** Removes the program from the operands, if it is there. */
function* takeProgramText({ options, operands, sequence, io }: AwkInvocation): Task<string> {
  const pieces: string[] = [];
  for (const [key, value] of sequence) {
    if (key === "source") pieces.push(value as string);
    if (key !== "file" && (key !== "include" || value === "inplace")) continue;
    try {
      pieces.push(yield* wait(io.readAll(value as string)));
    } catch (error) {
      throw error instanceof FileError ? fatal(`cannot read the program ${error.message}`) : error;
    }
  }
  const text = options.file === undefined && options.source === undefined ? operands.shift() : "";
  if (text === undefined) throw new UsageError("missing program", { exitCode: 1, hint: "Try: awk '{print $1}' FILE" });
  return [text, ...pieces].filter(Boolean).join("\n");
}

function configure(runtime: Runtime, { sequence }: AwkInvocation): void {
  for (const [key, value] of sequence) {
    if (key === "include" && value === "inplace") runtime.streams.inPlace = true;
    if (key === "fieldSeparator") runtime.assignArgument(`FS=${value}`);
    if (key !== "assign") continue;
    const assignment = (value as string).replace(/^inplace::suffix=/, "INPLACE_SUFFIX=");
    if (!assignmentForm.test(assignment)) {
      throw new UsageError(`-v ${preview(assignment)} is not NAME=VALUE`, { exitCode: 1, hint: "Nothing was run." });
    }
    runtime.assignArgument(assignment);
  }
}

function* runPhases({ program, input, streams }: Runtime, readsInput: boolean): Task {
  if (yield* endsIn(jumps.exit, program.BEGIN())) input.end();
  else if (readsInput) yield* endsIn(jumps.exit, eachRecord(program.rules));
  yield* streams.endEditing();
  yield* endsIn(jumps.exit, program.END());
}

function* eachRecord(rules: () => Task): Task {
  while (yield* endsIn(jumps.next, rules()));
}

function* endsIn(jump: symbol, task: Task): Task<boolean> {
  try {
    yield* task;
    return false;
  } catch (error) {
    if (error !== jump) throw error;
    return true;
  }
}
