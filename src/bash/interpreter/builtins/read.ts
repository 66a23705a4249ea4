import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { inputOf } from "../../fs/open.js";
import { readBlock } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { affecting, type Taints, taintsOf, whole } from "../../io/taint.js";
import type { Budget } from "../../runtime/budget.js";
import { ShellError } from "../../runtime/errors.js";
import { after, always, attempt, type Maybe, repeat } from "../../runtime/maybe.js";
import { joinRawBytes, preview, sliceChars } from "../../text/text.js";
import { parseDuration } from "../../utilities/shared/duration.js";
import { fieldSeparators } from "../expansion/ifs.js";
import type { ShellProcess } from "../shell.js";
import { trackerOf } from "../taint/tracker.js";
import { taintArray } from "../taint/variables.js";
import { asArray, assign, assignArray, isAssociative, resolve, setScalar } from "../variables/access.js";
import { isName, requireReference } from "../variables/reference.js";
import { defineBuiltin, wholeNumber } from "./define.js";
import { allFields, Line, type LineRequest, readLine, splitLine } from "./line.js";

const timedOutStatus = 142;

function inputAt(io: Context, descriptor = "0"): Input {
  return inputOf(io.descriptors[wholeNumber(descriptor)], descriptor);
}

const delimiterOf = (option = "\n"): string => sliceChars(option, 0, 1) || "\0";

/** Gives whether the reading ended in time. */
function within(sh: ShellProcess, seconds: string | undefined, read: (budget: Budget) => Maybe<void>): Maybe<boolean> {
  if (seconds === undefined) return after(read(sh.budget), () => true);
  const budget = sh.budget.child(parseDuration(seconds));
  const timedOut = (error: unknown): boolean => {
    if (error !== budget.stopped || sh.budget.stopped) throw error;
    return false;
  };
  return always(
    () => attempt(() => after(read(budget), () => true), timedOut),
    () => budget.close(),
  );
}

/** `read -t 0` tells whether there is text or an end to read, and takes nothing. A writer gets a moment to start. */
function poll(sh: ShellProcess, input: Input): Maybe<number> {
  const peek = (budget: Budget): Maybe<void> => after(input.read(budget), (text = "") => input.unread(text));
  return after(within(sh, "0.002", peek), (isReady) => (isReady ? 0 : 1));
}

function store(sh: ShellProcess, names: readonly string[], fields: readonly string[]): void {
  names.forEach((name, index) => {
    if (isName(name)) setScalar(sh, name, fields[index] ?? "");
    else assign(sh, requireReference(sh, name), fields[index] ?? "");
  });
}

function indexedArray(sh: ShellProcess, name: string): string {
  if (!isName(name)) throw new ShellError(`${preview(name)}: not a valid identifier`);
  if (isAssociative(sh, name)) throw new ShellError(`${name}: not an indexed array`);
  return name;
}

const read = defineBuiltin({
  name: "read",
  summary: "Read a line and split it into variables",
  operands: "[NAME]...",
  options: {
    r: { short: "r", help: "keep backslashes" },
    a: { short: "a", value: "ARRAY", help: "split into an array" },
    d: { short: "d", value: "CHAR", help: "stop at CHAR ('' for NUL)" },
    n: { short: "n", value: "COUNT", help: "read at most COUNT characters" },
    N: { short: "N", value: "COUNT", help: "read exactly COUNT characters" },
    t: { short: "t", value: "SECONDS", help: "give up after SECONDS" },
    u: { short: "u", value: "FD", help: "read from a descriptor" },
    // These concern terminals only.
    p: { short: "pi", value: "TEXT" },
    s: { short: "se" },
  },
  run(sh, { options, operands, io }) {
    const input = inputAt(io, options.u);
    if (options.t !== undefined && parseDuration(options.t) === 0) return poll(sh, input);
    const count = options.N ?? options.n;
    const request: LineRequest = {
      delimiter: options.N === undefined ? delimiterOf(options.d) : undefined,
      maxChars: count === undefined ? Number.POSITIVE_INFINITY : wholeNumber(count),
      raw: options.r === true,
    };
    const line = new Line();
    const reading = within(sh, options.t, (budget) => readLine(input, line, request, budget));
    return after(reading, (inTime) => {
      const status = !inTime ? timedOutStatus : line.complete || request.maxChars === 0 ? 0 : 1;
      const taints = taintsOf(input);
      const isLine = line.complete && count === undefined && /^[\n\0]$/.test(request.delimiter ?? "");
      if (taints) trackerOf(sh).absorb(isLine ? affecting(taints, line.text) : whole(taints));
      const unsplit = options.N === undefined ? undefined : [line.text];
      if (options.a !== undefined) {
        const name = indexedArray(sh, options.a);
        return after(unsplit ?? allFields(sh, line), (fields) => {
          assignArray(sh, name, fields);
          return status;
        });
      }
      if (operands.length > 0) store(sh, operands, unsplit ?? splitLine(line, fieldSeparators(sh), operands.length));
      else setScalar(sh, "REPLY", joinRawBytes(line.text));
      return status;
    });
  },
});

function taintLines(sh: ShellProcess, name: string, taints: Taints): void {
  const variable = sh.variables.own(resolve(sh, { name }).name);
  taintArray(variable, asArray(sh, variable).values(), taints, variable.taints);
}

function mapping(name: string): Command {
  return defineBuiltin({
    name,
    summary: "Read lines into an array",
    operands: "[ARRAY]",
    options: {
      t: { short: "t", help: "drop each line's ending" },
      d: { short: "d", value: "CHAR", help: "lines end at CHAR ('' for NUL)" },
      n: { short: "n", value: "COUNT", help: "read at most COUNT lines" },
      s: { short: "s", value: "COUNT", help: "skip COUNT lines first" },
      O: { short: "O", value: "INDEX", help: "start at INDEX and keep the other elements" },
      u: { short: "u", value: "FD", help: "read from a descriptor" },
    },
    run(sh, { options, operands: [target = "MAPFILE"], io }) {
      const array = indexedArray(sh, target);
      const input = inputAt(io, options.u);
      const delimiter = delimiterOf(options.d);
      const origin = wholeNumber(options.O ?? "0");
      const limit = wholeNumber(options.n ?? "0") || Number.POSITIVE_INFINITY;
      let index = -wholeNumber(options.s ?? "0");
      assignArray(sh, array, [], options.O !== undefined);
      const keepLines = (block = ""): boolean => {
        let start = 0;
        for (; start < block.length && index < limit; index++) {
          const end = block.indexOf(delimiter, start) + 1 || block.length;
          const drops = (options.t || delimiter === "\0") && block[end - 1] === delimiter;
          const value = block.slice(start, drops ? end - 1 : end);
          if (index >= 0) assign(sh, { name: array, subscript: String(origin + index) }, value);
          start = end;
        }
        input.unread(block.slice(start));
        return block !== "" && index < limit;
      };
      return after(
        repeat(() => after(readBlock(input, sh.budget, delimiter), keepLines)),
        () => {
          const taints = taintsOf(input);
          if (taints) taintLines(sh, array, taints);
          return 0;
        },
      );
    },
  });
}

export const readingBuiltins: Command[] = [read, mapping("mapfile"), mapping("readarray")];
