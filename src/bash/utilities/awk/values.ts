import { ShellError } from "../../runtime/errors.js";
import { entryOverhead, mebi } from "../../runtime/limits.js";
import { powersOfTen } from "../shared/format/digits.js";

/** Input that looks like a number: it prints as it was read and compares as a number. */
export class NumericText {
  readonly text: string;
  readonly number: number;

  constructor(text: string, number: number) {
    this.text = text;
    this.number = number;
  }
}

/** `undefined` has never been assigned, and is both "" and 0. */
export type AwkValue = number | string | NumericText | AwkArray | undefined;

const leadingNumber = /^\s*(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[-+](?:inf|nan)(?=\s*$))/i;
const exactDigits = 15;

/** Ends the program while it runs. */
export function fatal(message: string, hint?: string): ShellError {
  return new ShellError(`fatal: ${message}`, { exitCode: 2, hint });
}

/** Text that is parsed, and not only copied, takes one step that cannot yield. */
const longestParsed = mebi;

export function checkParsedSize(what: string, text: string): void {
  if (text.length > longestParsed) throw fatal(`${what} has at most ${longestParsed} characters`);
}

export function arrayAsScalar(): ShellError {
  return fatal("an array was used as a scalar");
}

/** The value of short, plain `12` or `12.5`, or -1 for any other text. */
function plainDecimal(text: string): number {
  const { length } = text;
  if (length > exactDigits) return -1;
  let digits = 0;
  let point = -1;
  for (let at = 0; at < length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit === -2 && point < 0 && at > 0) point = at;
    else return -1;
  }
  return point < 0 ? digits : digits / (powersOfTen[length - 1 - point] as number);
}

function numberOfMatch(match: string): number {
  return Number(match.replace(/inf/i, "Infinity"));
}

/** The number at the start of the text, or 0. */
export function parseNumber(text: string): number {
  const plain = plainDecimal(text);
  return plain >= 0 ? plain : numberOfMatch(leadingNumber.exec(text)?.[0] ?? "");
}

/** As a number is read in a program, where `0x1f` and `017` are not decimal. */
export function literalValue(text: string): number {
  const hexadecimal = /^\s*0x[\da-f]+/i.exec(text);
  if (hexadecimal) return Number(hexadecimal[0]);
  return /^0[0-7]+$/.test(text) ? Number.parseInt(text, 8) : parseNumber(text);
}

/** The value of a field, or of other text that comes from outside the program. */
export function fromInput(text: string): string | NumericText {
  if (text === "" || text.charCodeAt(0) > 57) return text;
  const plain = plainDecimal(text);
  if (plain >= 0) return new NumericText(text, plain);
  const match = leadingNumber.exec(text)?.[0];
  return match?.length === text.trimEnd().length ? new NumericText(text, numberOfMatch(match)) : text;
}

export function toNumber(value: AwkValue): number {
  if (typeof value === "number") return value;
  if (value instanceof NumericText) return value.number;
  if (typeof value === "object") throw arrayAsScalar();
  return value === undefined ? 0 : parseNumber(value);
}

export function isTrue(value: AwkValue): boolean {
  return typeof value === "string" ? value !== "" : toNumber(value) !== 0;
}

/** The characters that a scalar holds. */
export function sizeOf(value: AwkValue): number {
  return typeof value === "string" ? value.length : value instanceof NumericText ? value.text.length : 0;
}

/** Negative, zero or positive; NaN if either is. */
export function compareNumbers(left: number, right: number): number {
  return left === right ? 0 : left - right;
}

export function divisor(value: number): number {
  if (value === 0) throw fatal("division by zero attempted");
  return value;
}

/** Only a scalar can be assigned or returned. */
export function scalar(value: AwkValue): AwkValue {
  if (typeof value === "object" && !(value instanceof NumericText)) throw arrayAsScalar();
  return value;
}

/** A subscript that spells a small natural number is held as that number. */
export type AwkKey = string | number;

interface Cell {
  value: AwkValue;
}

/** The size of all arrays of one program. */
export interface Tally {
  size: number;
}

const largestIndex = 2 ** 31 - 1;
/** Deleted elements leave holes that are not counted, so the list must not grow for ever. */
const longestList = 2 ** 22;
const arrayOverhead = 2 * entryOverhead;

export function isIndex(value: number): boolean {
  return (value & largestIndex) === value;
}

export function toKey(text: string): AwkKey {
  const first = text.charCodeAt(0);
  if (first > 57 || text.length > 10 || (first === 48 && text.length > 1)) return text;
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return text;
    value = value * 10 + digit;
  }
  return text === "" || value > largestIndex ? text : value;
}

function entrySize(key: AwkKey): number {
  return entryOverhead + (typeof key === "string" ? key.length : 0);
}

export class AwkArray {
  size = 0;
  /** Whether the first subscript was a number. It decides the order of `for (key in array)`. */
  indexed = false;
  /** The elements of an indexed array that were added in order. */
  private list: (Cell | undefined)[] = [];
  private map: Map<AwkKey, Cell> | undefined;
  private readonly tally: Tally;

  constructor(tally: Tally) {
    this.tally = tally;
  }

  find(key: AwkKey): Cell | undefined {
    return (typeof key === "number" && key < this.list.length ? this.list[key] : undefined) ?? this.map?.get(key);
  }

  /** Using an element creates it. */
  cell(key: AwkKey): Cell {
    return this.find(key) ?? this.add(key);
  }

  set(key: AwkKey, value: AwkValue): void {
    store(this.tally, this.cell(key), value);
  }

  subarray(key: AwkKey): AwkArray {
    const cell = this.cell(key);
    cell.value = asArray(cell.value, this.tally);
    return cell.value;
  }

  delete(key: AwkKey): void {
    const cell = this.find(key);
    if (!cell) return;
    this.release(key, cell);
    if (!this.map?.delete(key)) this.list[key as number] = undefined;
    if (--this.size === 0) this.list = [];
  }

  clear(): void {
    if (this.size === 0) return;
    for (const cell of this.list) if (cell) this.release(0, cell);
    if (this.map) for (const [key, cell] of this.map) this.release(key, cell);
    this.list = [];
    this.map = undefined;
    this.size = 0;
  }

  /** Those of the list in rising order, then the others as they were added. */
  keys(): AwkKey[] {
    const keys: AwkKey[] = [];
    for (let index = 0; index < this.list.length; index++) if (this.list[index]) keys.push(index);
    return this.map ? keys.concat(Array.from(this.map.keys())) : keys;
  }

  private add(key: AwkKey): Cell {
    const cell: Cell = { value: undefined };
    if (this.size++ === 0) this.indexed = typeof key === "number";
    this.tally.size += entrySize(key);
    if (this.indexed && typeof key === "number" && key <= this.list.length + 1 && key < longestList) {
      while (this.list.length <= key) this.list.push(undefined);
      this.list[key] = cell;
    } else {
      this.map ??= new Map();
      this.map.set(key, cell);
    }
    return cell;
  }

  private release(key: AwkKey, { value }: Cell): void {
    this.tally.size -= entrySize(key) + sizeOf(value);
    discard(value, this.tally);
  }
}

/** Assigns to an element. */
export function store(tally: Tally, cell: Cell, value: AwkValue): void {
  if (typeof value !== "number" || typeof cell.value !== "number") {
    tally.size += sizeOf(value) - sizeOf(scalar(cell.value));
  }
  cell.value = value;
}

/** What has never been assigned becomes an array when it is first used as one. */
export function asArray(value: AwkValue, tally: Tally): AwkArray {
  if (value instanceof AwkArray) return value;
  if (value !== undefined) throw fatal("a scalar was used as an array");
  tally.size += arrayOverhead;
  return new AwkArray(tally);
}

/** Gives back the memory of an array that can no longer be reached. */
export function discard(value: AwkValue, tally: Tally): void {
  if (!(value instanceof AwkArray)) return;
  tally.size -= arrayOverhead;
  value.clear();
}
