import type { Context } from "../../command/context.js";
import { compileRegex, escapeRegex, type Regex } from "../../pattern/regex.js";
import type { Budget } from "../../runtime/budget.js";
import { ShellError } from "../../runtime/errors.js";
import { enforce } from "../../runtime/limits.js";
import { type Task, wait } from "../../runtime/task.js";
import { charLength, compacted, compareText, isSingleUnit } from "../../text/text.js";
import { decodeString } from "./escapes.js";
import { assignmentForm, MainInput } from "./main-input.js";
import { CurrentRecord } from "./record.js";
import { asCsv, atBlanks, atMatches, atText, byWidths, intoCharacters, ofMatches, type Splitter } from "./splitters.js";
import { nonFiniteText, sprintf } from "./sprintf.js";
import { Streams } from "./streams.js";
import type { Phase } from "./syntax.js";
import {
  AwkArray,
  type AwkKey,
  type AwkValue,
  arrayAsScalar,
  checkParsedSize,
  compareNumbers,
  fatal,
  fromInput,
  isIndex,
  isTrue,
  NumericText,
  sizeOf,
  type Tally,
  toKey,
  toNumber,
} from "./values.js";
import {
  type BuiltinArrayName,
  defaultTimeFormat,
  isSpecial,
  newSpecialVariables,
  type SpecialName,
} from "./variables.js";

type ProgramFunction = (...args: AwkValue[]) => Task<AwkValue>;

/** A program with its own global variables. */
interface ProgramInstance extends Record<Phase | "rules", () => Task> {
  functions: [name: string, run: ProgramFunction][];
  scalars(): AwkValue[];
  assign(name: string, value: AwkValue): void;
}

export interface CompiledProgram {
  readsInput: boolean;
  usesFields: boolean;
  instantiate(runtime: Runtime): ProgramInstance;
}

/** About this many characters may be worked on between two pauses. */
const workPerPause = 2 ** 20;
const mostStepsPerPause = 1024;

const mostCachedRegexes = 256;

/** The state of one run of a program, and the operations that its compiled code calls. */
export class Runtime implements Tally {
  readonly io: Context;
  readonly budget: Budget;
  readonly variables = newSpecialVariables();
  readonly record: CurrentRecord;
  readonly streams: Streams;
  readonly input = new MainInput(this);
  readonly program: ProgramInstance;
  readonly functions: ReadonlyMap<string, ProgramFunction>;
  readonly csv: boolean;
  size = 0;
  /** Statements left before the next `pause`. */
  credit = mostStepsPerPause;
  depth = 0;
  exitCode = 0;
  seed = 0;
  randomState = 0;
  backupSuffix = "";

  // Derived from the special variables.
  splitter = atBlanks;
  fieldSeparator = " ";
  outputTerminator = "\n";
  recordSeparator = "\n";
  /** RS, if it is one character. */
  terminator: string | undefined;
  ignoreCase = false;
  private splitBy: "FS" | "FPAT" | "FIELDWIDTHS" = "FS";

  private readonly arrays: Partial<Record<BuiltinArrayName, AwkArray>> = {};
  private readonly regexes = new Map<string, Regex>();
  /** The size of the local scalars at each depth. */
  private readonly frames: number[] = [];
  private held = 0;
  private largest = workPerPause / mostStepsPerPause;
  private lastPlainText = "";
  private lastCounted = { text: "", length: 0 };

  constructor(compiled: CompiledProgram, io: Context, csv: boolean) {
    this.io = io;
    this.budget = io.budget;
    this.csv = csv;
    this.record = new CurrentRecord(this, compiled.usesFields);
    this.streams = new Streams(this);
    this.refresh("RS");
    this.program = compiled.instantiate(this);
    this.functions = new Map(this.program.functions);
  }

  /** Accounts for memory, lets others run, and throws if the program must stop. */
  *pause(...locals: AwkValue[]): Task {
    const { frames } = this;
    frames.length = this.depth;
    frames.push(totalSize(locals));
    this.account(frames.reduce((sum, size) => sum + size, totalSize(this.program.scalars())));
    this.credit = Math.floor(workPerPause / this.largest);
    const turn = this.budget.tick();
    if (!turn) return;
    turn.catch(() => {});
    yield* this.streams.flushPending();
    yield turn;
  }

  enter(): void {
    enforce(this.budget.limits, "depth", ++this.depth);
  }

  /** Any statement may work on the longest string so far, so pauses come sooner as strings grow. */
  noteSize(size: number): void {
    if (size <= this.largest) return;
    this.largest = size;
    this.credit = Math.min(this.credit, Math.floor(workPerPause / size));
  }

  /** Every string that the program builds passes through here. */
  sized(text: string): string {
    if (text.length > this.largest || text.length > this.budget.limits.valueSize) {
      this.budget.checkSize(text.length);
      this.noteSize(text.length);
    }
    return compacted(text);
  }

  text(value: AwkValue): string {
    if (typeof value === "string") return value;
    if (typeof value === "number") return this.numberText(value, "CONVFMT");
    if (value instanceof NumericText) return value.text;
    if (value !== undefined) throw arrayAsScalar();
    return "";
  }

  /** As `print` shows a value. */
  printed(value: AwkValue): string {
    return typeof value === "number" ? this.numberText(value, "OFMT") : this.text(value);
  }

  join(values: readonly AwkValue[], separator: string): string {
    const texts = values.map((value) => this.text(value));
    this.budget.checkSize(texts.reduce((size, text) => size + separator.length + text.length, -separator.length));
    return this.sized(texts.join(separator));
  }

  key(value: AwkValue): AwkKey {
    return typeof value === "number" && isIndex(value) ? value | 0 : toKey(this.text(value));
  }

  compare(left: AwkValue, right: AwkValue): number {
    if (typeof left !== "string" && typeof right !== "string") return compareNumbers(toNumber(left), toNumber(right));
    return this.compareText(this.text(left), this.text(right));
  }

  compareText(left: string, right: string): number {
    return this.ignoreCase ? compareText(left.toLowerCase(), right.toLowerCase()) : compareText(left, right);
  }

  sameText(left: string, right: string): boolean {
    return left === right || (this.ignoreCase && this.compareText(left, right) === 0);
  }

  /** `isSingleUnit`, remembered, since loops take one long string apart a character at a time. */
  isPlain(text: string): boolean {
    if (text === this.lastPlainText) return true;
    const plain = isSingleUnit(text);
    if (plain && text.length > 32) this.lastPlainText = text;
    return plain;
  }

  /** The number of characters before a string index. */
  charsBefore(text: string, index: number): number {
    if (this.isPlain(text)) return index;
    if (index < text.length) return charLength(text.slice(0, index));
    if (text !== this.lastCounted.text) this.lastCounted = { text, length: charLength(text) };
    return this.lastCounted.length;
  }

  regex(source: string): Regex {
    let regex = this.regexes.get(source);
    if (!regex) {
      if (this.regexes.size >= mostCachedRegexes) this.regexes.clear();
      regex = compileAwkRegex(source, { ignoreCase: this.ignoreCase }, fatal);
      this.regexes.set(source, regex);
    }
    return regex;
  }

  /** How a value of FS splits. */
  splitterFor(separator: string): Splitter {
    if (separator === " ") return atBlanks;
    if (separator === "") return intoCharacters;
    const literal = separator.length === 1 || (!this.ignoreCase && escapeRegex(separator) === separator);
    return literal ? atText(separator) : atMatches(this.regex(separator));
  }

  /** Replaces the elements of an array, numbering from `first`. */
  *fill<Item>(array: AwkArray, items: readonly Item[], convert: (item: Item) => AwkValue, first = 1): Task {
    array.clear();
    for (let index = 0; index < items.length; index++) {
      array.set(first + index, convert(items[index] as Item));
      if (index % mostStepsPerPause === mostStepsPerPause - 1) yield* this.pause();
    }
    this.credit -= items.length;
  }

  *valuesOf(fields: readonly string[]): Task<AwkValue[]> {
    const values: AwkValue[] = [];
    for (const field of fields)
      if (values.push(fromInput(field)) % mostStepsPerPause === 0) yield* wait(this.budget.tick());
    return values;
  }

  builtinArray(name: BuiltinArrayName): AwkArray {
    let array = this.arrays[name];
    if (!array) {
      array = new AwkArray(this);
      this.arrays[name] = array;
      if (name === "PROCINFO") array.set("strftime", defaultTimeFormat);
      if (name === "ENVIRON")
        for (const [key, text] of this.io.process.environment()) array.set(toKey(key), this.imported(text));
    }
    return array;
  }

  /** The environment for commands, if the program may have changed it. */
  environment(): Map<string, string> | undefined {
    const array = this.arrays.ENVIRON;
    return array && new Map(array.keys().map((key) => [String(key), this.text(array.cell(key).value)]));
  }

  imported(text: string): AwkValue {
    return fromInput(this.sized(text));
  }

  /** Carries out `name=value` from the command line. */
  assignArgument(argument: string): void {
    const [, name = "", text = ""] = assignmentForm.exec(argument) ?? [];
    const value = this.imported(decodeString(text));
    if (name === "INPLACE_SUFFIX") this.backupSuffix = this.text(value);
    if (isSpecial(name)) this.assignSpecial(name, value);
    else this.program.assign(name, value);
  }

  assignSpecial(name: SpecialName, value: AwkValue): void {
    // Fields that were assigned are joined with the OFS of that time.
    if (name === "OFS") this.record.whole();
    this.variables[name] = value;
    this.refresh(name);
  }

  private refresh(name: SpecialName): void {
    const value = this.variables[name];
    switch (name) {
      case "OFS":
        this.fieldSeparator = this.text(value);
        return;
      case "ORS":
        this.outputTerminator = this.text(value);
        return;
      case "RS":
        this.recordSeparator = this.text(value);
        this.terminator = this.recordSeparator.length === 1 && !this.csv ? this.recordSeparator : undefined;
        break;
      case "IGNORECASE":
        this.ignoreCase = isTrue(value);
        this.regexes.clear();
        break;
      case "FS":
      case "FPAT":
      case "FIELDWIDTHS":
        this.splitBy = name;
        break;
      default:
        return;
    }
    checkParsedSize(name, this.text(value));
    this.splitter = this.csv ? asCsv : this.recordSplitter(this.text(this.variables[this.splitBy]));
  }

  private recordSplitter(setting: string): Splitter {
    if (this.splitBy === "FPAT") return ofMatches(this.regex(setting));
    if (this.splitBy === "FIELDWIDTHS") return byWidths(setting);
    const alsoAtNewlines = this.recordSeparator === "" && setting.length === 1 && !" \n".includes(setting);
    return alsoAtNewlines ? atMatches(this.regex(`${escapeRegex(setting)}|\n`)) : this.splitterFor(setting);
  }

  private numberText(value: number, formatName: "CONVFMT" | "OFMT"): string {
    if (Number.isSafeInteger(value)) return String(value);
    if (Number.isInteger(value)) return String(BigInt(value));
    if (!Number.isFinite(value)) return nonFiniteText(value);
    const format = this.variables[formatName];
    // Any other format could need this conversion itself.
    const usable = typeof format === "string" && (format === "%.6g" || !/%[^a-z]*s/.test(format));
    return sprintf(this, usable ? format : "%.6g", [value]);
  }

  private account(scalars: number): void {
    const change = this.size + this.record.assignedSize + scalars - this.held;
    this.held += change;
    this.io.hold(change);
  }
}

function totalSize(values: AwkValue[]): number {
  return values.reduce<number>((sum, value) => sum + sizeOf(value), 0);
}

export function compileAwkRegex(
  source: string,
  options: { ignoreCase?: boolean; offsets?: boolean },
  fail: (message: string) => ShellError,
): Regex {
  try {
    return compileRegex(source, { dialect: "awk", ...options });
  } catch (error) {
    throw error instanceof ShellError ? fail(error.message) : error;
  }
}
