import { mapPieces } from "../../io/pieces.js";
import type { Maybe } from "../../runtime/maybe.js";
import type { Task } from "../../runtime/task.js";
import { changeCase } from "../../text/text.js";
import { isInRange, midnight } from "../date/calendar.js";
import { strftime } from "../date/strftime.js";
import { findZone, momentAt } from "../date/zone.js";
import type { Runtime } from "./runtime.js";
import { sortInto } from "./sorting.js";
import { sprintf } from "./sprintf.js";
import { gensub, index, length, match, patsplit, split, substitute, substr } from "./text-functions.js";
import { AwkArray, type AwkValue, checkParsedSize, fatal, literalValue, NumericText } from "./values.js";
import { defaultTimeFormat } from "./variables.js";

export interface Builtin {
  /**
   * A letter for each argument: `s` string, `n` number, `v` any value, `a` array, `r` regex, `p` a regex's
   * source, `f` regex literal or string. Those after `|` are optional, and `*` repeats the last.
   */
  readonly parameters: string;
  readonly result: "number" | "string";
  /** Whether `run` gives a task. One that seldom waits gives a promise when it does, which costs less. */
  readonly waits: boolean | "seldom";
  /** Whether `$0` stands in for a missing last argument. */
  readonly defaultsToRecord?: boolean;
  readonly run: (runtime: Runtime, ...args: never[]) => unknown;
}

type Implementation<Result> = (runtime: Runtime, ...args: never[]) => Result;

const numeric = (parameters: string, run: Implementation<number>): Builtin => ({
  parameters,
  result: "number",
  waits: false,
  run,
});
const textual = (parameters: string, run: Implementation<string>): Builtin => ({
  parameters,
  result: "string",
  waits: false,
  run,
});
const waiting = (parameters: string, run: Implementation<Task<unknown>>): Builtin => ({
  parameters,
  result: "number",
  waits: true,
  run,
});
const math = (calculate: (value: number) => number): Builtin => numeric("n", (_, value: number) => calculate(value));

function bitwise(parameters: string, combine: (left: bigint, right: bigint) => bigint): Builtin {
  return numeric(parameters, (_, ...values: number[]) =>
    Number(BigInt.asUintN(64, values.map(toBits).reduce(combine))),
  );
}

function inCase(upper: boolean): Builtin {
  const run: Implementation<Maybe<string>> = ({ budget }, text: string) =>
    mapPieces(text, budget, (piece) => changeCase(piece, upper));
  return { parameters: "s", result: "string", waits: "seldom", run };
}

function substitution(all: boolean): Builtin {
  const run: Implementation<Task<unknown>> = (runtime, regex, replacement, text) =>
    substitute(runtime, all, regex, replacement, text);
  return { ...waiting("rs|s", run), defaultsToRecord: true };
}

export const builtins: Readonly<Record<string, Builtin>> = {
  length: { ...numeric("|v", length), defaultsToRecord: true },
  substr: textual("sn|n", substr),
  index: numeric("ss", index),
  match: waiting("sp|a", match),
  split: waiting("sa|fa", split),
  patsplit: waiting("sa|ra", patsplit),
  sub: substitution(false),
  gsub: substitution(true),
  gensub: { ...waiting("rsv|s", gensub), result: "string", defaultsToRecord: true },
  sprintf: textual("s|v*", (runtime, format: string, ...args: AwkValue[]) => sprintf(runtime, format, args)),
  tolower: inCase(false),
  toupper: inCase(true),
  strtonum: numeric("v", (runtime, value: AwkValue) =>
    typeof value === "number" ? value : literalValue(runtime.text(value)),
  ),
  asort: waiting("a|as", (runtime, source, target, order) => sortInto(runtime, "value", source, target, order)),
  asorti: waiting("a|as", (runtime, source, target, order) => sortInto(runtime, "key", source, target, order)),
  isarray: numeric("v", (_, value: AwkValue) => Number(value instanceof AwkArray)),
  typeof: textual("v", typeName),
  int: math(Math.trunc),
  sqrt: math(Math.sqrt),
  exp: math(Math.exp),
  log: math(Math.log),
  sin: math(Math.sin),
  cos: math(Math.cos),
  atan2: numeric("nn", (_, y: number, x: number) => Math.atan2(y, x)),
  rand: numeric("", random),
  srand: numeric("|n", seedRandom),
  and: bitwise("nn*", (left, right) => left & right),
  or: bitwise("nn*", (left, right) => left | right),
  xor: bitwise("nn*", (left, right) => left ^ right),
  lshift: bitwise("nn", (value, count) => (count < 64n ? value << count : 0n)),
  rshift: bitwise("nn", (value, count) => value >> count),
  compl: math((value) => Number(BigInt.asUintN(53, ~toBits(value)))),
  systime: numeric("", currentSeconds),
  strftime: textual("|snn", formatTime),
  mktime: numeric("s|n", makeTime),
  system: waiting("s", ({ streams }, command: string) => streams.system(command)),
  close: waiting("s", ({ streams }, name: string) => streams.close(name)),
  fflush: waiting("|s", flush),
};

export function isBuiltin(name: string): boolean {
  return Object.hasOwn(builtins, name);
}

/** The letter of the parameter at a position. */
export function parameterAt({ parameters }: Builtin, position: number): string | undefined {
  const letters = parameters.replace(/[|*]/g, "");
  return letters[parameters.endsWith("*") ? Math.min(position, letters.length - 1) : position];
}

function typeName(_: Runtime, value: AwkValue): string {
  if (value === undefined) return "untyped";
  return value instanceof NumericText ? "strnum" : value instanceof AwkArray ? "array" : typeof value;
}

function toBits(value: number): bigint {
  if (!(value >= 0 && Number.isFinite(value))) throw fatal(`bit functions do not take ${value}`);
  return BigInt(Math.trunc(value));
}

/** SplitMix32: as in any awk, the same seed gives the same numbers. */
function random(runtime: Runtime): number {
  runtime.randomState = (runtime.randomState + 0x9e3779b9) | 0;
  let bits = runtime.randomState;
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

function seedRandom(runtime: Runtime, seed = currentSeconds()): number {
  const previous = runtime.seed;
  runtime.seed = Math.trunc(seed);
  runtime.randomState = seed | 0;
  return previous;
}

function currentSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

function timeZone(runtime: Runtime, utc: number): string | undefined {
  return utc ? undefined : runtime.text(runtime.builtinArray("ENVIRON").find("TZ")?.value) || undefined;
}

function formatTime(runtime: Runtime, format = defaultTimeFormat, seconds = currentSeconds(), utc = 0): string {
  checkParsedSize("a time format", format);
  return isInRange(seconds) ? runtime.sized(strftime(format, Math.trunc(seconds) * 1000, timeZone(runtime, utc))) : "";
}

function makeTime(runtime: Runtime, description: string, utc = 0): number {
  const parts = new RegExp(`^${"\\s*([-+]?\\d+)(?!\\d)".repeat(6)}`).exec(description);
  if (!parts) return -1;
  const part = (position: number): number => Number(parts[position]);
  const wall = midnight(part(1), part(2), part(3)) + part(4) * 3600 + part(5) * 60 + part(6);
  return isInRange(wall) ? momentAt(findZone(timeZone(runtime, utc)), wall) : -1;
}

function* flush({ streams }: Runtime): Task<number> {
  yield* streams.flushAll();
  return 0;
}
