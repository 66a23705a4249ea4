import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { byteTable, translate, upperCase } from "../shared/byte-tables.js";
import { searchable, skipBlanks, skipFields } from "../shared/split-fields.js";
import { generalNumeric, humanNumeric, month, numeric, type Ordering, random, version } from "./orderings.js";

export interface SortKey {
  /** The byte string that stands for the line. */
  of(line: string): string;
  reverse: boolean;
  isWholeLine?: boolean;
}

/** One end of a key, as typed: `FIELD[.BYTE][LETTERS]`. */
interface Position {
  field: number;
  byte: number | undefined;
  letters: string;
}

const orderings: Record<string, () => Ordering> = {
  n: () => numeric,
  g: () => generalNumeric,
  h: () => humanNumeric,
  M: () => month,
  R: random,
  V: () => version,
};

const dictionaryBytes = byteTable((byte) => (/[\t\n A-Za-z\d]/.test(String.fromCharCode(byte)) ? byte : -1));
const printableBytes = byteTable((byte) => (byte >= 0x20 && byte < 0x7f ? byte : -1));

export function wholeLine(reverse: boolean): SortKey {
  return { of: (line) => line, reverse, isWholeLine: true };
}

/** A key with no letters of its own takes the global ones. */
export function parseKey(source: string, globalLetters: string, separator: string | undefined): SortKey {
  const [start, end, extra] = source.split(",", 3).map((text) => parsePosition(text, source));
  if (!start || start.byte === 0 || extra) throw invalidKey(source);
  if (!start.letters && !end?.letters) {
    start.letters = globalLetters;
    if (end) end.letters = globalLetters;
  }
  const letters = start.letters + (end?.letters ?? "");
  const extract = extractor(start, end, separator);
  return {
    of: transforms(letters).reduce((inner, outer) => (line) => outer(inner(line)), extract),
    reverse: letters.includes("r"),
  };
}

function parsePosition(text: string, source: string): Position {
  const [, field, byte, letters = ""] = /^(\d+)(?:\.(\d+))?([bdfgihMnRrV]*)$/.exec(text) ?? [];
  if (!(Number(field) > 0)) throw invalidKey(source);
  return { field: Number(field), byte: byte === undefined ? undefined : Number(byte), letters };
}

function invalidKey(source: string): UsageError {
  return new UsageError(`invalid key ${preview(source)}`, { hint: "Fields count from 1, as in -k2,2nr -k1,1" });
}

function transforms(letters: string): Ordering[] {
  const has = (letter: string): boolean => letters.includes(letter);
  const exclusive = [..."ghMn"].filter(has).concat([..."diRV"].find(has) ?? []);
  if (exclusive.length > 1) throw new UsageError(`options '-${exclusive.join("")}' are incompatible`);
  const steps: Ordering[] = [];
  if (has("d") || has("i")) steps.push((key) => translate(key, has("d") ? dictionaryBytes : printableBytes));
  if (has("f")) steps.push(upperCase);
  const ordering = Object.entries(orderings).find(([letter]) => has(letter))?.[1];
  return ordering ? [...steps, ordering()] : steps;
}

function extractor(start: Position, end: Position | undefined, separator: string | undefined): Ordering {
  const fieldEnd = (line: string, from: number): number => {
    if (separator === undefined) return skipFields(line, 1, from);
    const found = line.indexOf(separator, from);
    return found < 0 ? line.length : found;
  };
  const separatorLength = separator?.length ?? 0;
  const fieldStart = (line: string, from: number, skipped: number): number => {
    let at = from;
    for (let left = skipped; left > 0 && at < line.length; left--) at = fieldEnd(line, at) + separatorLength;
    return at;
  };
  const trimsStart = start.letters.includes("b");
  const trimsEnd = end?.letters.includes("b");
  const offset = (start.byte ?? 1) - 1;
  return (line) => {
    const first = fieldStart(searchable(line), 0, start.field - 1);
    const from = (trimsStart ? skipBlanks(line, first) : first) + offset;
    if (!end) return line.slice(from);
    const last =
      end.field < start.field ? fieldStart(line, 0, end.field - 1) : fieldStart(line, first, end.field - start.field);
    return line.slice(from, end.byte ? (trimsEnd ? skipBlanks(line, last) : last) + end.byte : fieldEnd(line, last));
  };
}

/** Compares each line with the one before it, working out each line's keys only once. */
export function neighbourComparer(keys: readonly SortKey[]): (line: string) => number {
  const previous: string[] = [];
  return (line) => {
    let order = previous.length === 0 ? 1 : 0;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as SortKey;
      const value = key.of(line);
      const before = previous[index] as string;
      if (order === 0 && value !== before) order = value > before !== key.reverse ? 1 : -1;
      previous[index] = value;
    }
    return order;
  };
}

export function compareLines(keys: readonly SortKey[], line: string, other: string): number {
  const compare = neighbourComparer(keys);
  compare(other);
  return compare(line);
}
