import { entryOverhead } from "../../runtime/limits.js";
import { type AwkValue, fatal, scalar, sizeOf } from "./values.js";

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
