import { entryOverhead } from "../../runtime/limits.js";
import { pieceSize, toByteString } from "../../text/text.js";

/** A number in an indexed array, a string in an associative one. */
export type ArrayKey = number | string;

export class ShellArray {
  readonly associative: boolean;
  /** The memory that it holds. */
  size = 0;
  /** One past the highest index. */
  end = 0;
  /** A plain list for as long as the indexes run from 0 without a gap. */
  private entries: string[] | Map<ArrayKey, string>;
  private ordered = true;

  constructor(associative = false) {
    this.associative = associative;
    this.entries = associative ? new Map() : [];
  }

  static of(values: readonly string[]): ShellArray {
    const size = values.reduce((total, value) => total + value.length + entryOverhead, 0);
    return Object.assign(new ShellArray(), { entries: values.slice(), end: values.length, size });
  }

  get length(): number {
    return Array.isArray(this.entries) ? this.end : this.entries.size;
  }

  /** The element that the bare name stands for. */
  get firstKey(): ArrayKey {
    return this.associative ? "0" : 0;
  }

  get(key: ArrayKey): string | undefined {
    return Array.isArray(this.entries) ? this.entries[key as number] : this.entries.get(key);
  }

  /** By how much `set` would change `size`. */
  growth(key: ArrayKey, value: string): number {
    const old = this.get(key);
    return value.length + (old === undefined ? overhead(key) : -old.length);
  }

  set(key: ArrayKey, value: string): void {
    this.size += this.growth(key, value);
    if (typeof key === "number" && key < this.end && this.get(key) === undefined) this.ordered = false;
    if (Array.isArray(this.entries) && (key as number) <= this.end) this.entries[key as number] = value;
    else this.asMap().set(key, value);
    if (typeof key === "number" && key >= this.end) this.end = key + 1;
  }

  delete(key: ArrayKey): void {
    const old = this.get(key);
    if (old === undefined) return;
    this.size -= old.length + overhead(key);
    const isLast = key === this.end - 1;
    if (isLast && Array.isArray(this.entries)) this.entries.pop();
    else this.asMap().delete(key);
    if (!isLast) return;
    this.end = this.get(key - 1) === undefined ? ((this.keys().at(-1) as number | undefined) ?? -1) + 1 : key;
  }

  keys(): ArrayKey[] {
    if (Array.isArray(this.entries)) return this.entries.map((_, index) => index);
    if (this.associative) return inBashOrder([...this.entries.keys()] as string[]);
    if (!this.ordered) this.entries = new Map(this.pairs().sort(([left], [right]) => Number(left) - Number(right)));
    this.ordered = true;
    return [...this.entries.keys()];
  }

  /** Use it before the array changes again. */
  values(): readonly string[] {
    return Array.isArray(this.entries) ? this.entries : this.keys().map((key) => this.get(key) as string);
  }

  /** In the order that rebuilds the same array. */
  pairs(): [ArrayKey, string][] {
    return [...this.entries.entries()];
  }

  clone(): ShellArray {
    const entries = Array.isArray(this.entries) ? this.entries.slice() : new Map(this.entries);
    return Object.assign(new ShellArray(), this, { entries });
  }

  private asMap(): Map<ArrayKey, string> {
    if (Array.isArray(this.entries)) this.entries = new Map(this.entries.entries());
    return this.entries;
  }
}

function overhead(key: ArrayKey): number {
  return entryOverhead + (typeof key === "string" ? key.length : 0);
}

/** Scripts print `${!map[@]}` unsorted, so keys come as from bash's table: by FNV-1 bucket, the newest first. */
function inBashOrder(keys: string[]): string[] {
  let buckets = 1024;
  while (keys.length > buckets * 2) buckets *= 4;
  const ranks = Float64Array.from(
    keys,
    (key, age) => (hash(key) & (buckets - 1)) * keys.length + keys.length - 1 - age,
  );
  return Array.from(ranks.sort(), (rank) => keys[keys.length - 1 - (rank % keys.length)] as string);
}

function hash(key: string): number {
  const units = toByteString(key.slice(0, pieceSize));
  let state = 2166136261;
  // The shifts extend the sign, as C's `char` does.
  for (let at = 0; at < units.length; at++) state = Math.imul(state, 16777619) ^ ((units.charCodeAt(at) << 24) >> 24);
  return state;
}
