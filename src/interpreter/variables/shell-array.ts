import { entryOverhead } from "../../io/limits.js";
import { toBytes } from "../../io/text.js";

/** A number in an indexed array, a string in an associative one. */
export type Key = number | string;

export class ShellArray {
  readonly associative: boolean;
  /** The memory that it holds. */
  size = 0;
  /** One past the highest index. */
  end = 0;
  private entries = new Map<Key, string>();
  private ordered = true;

  constructor(associative = false) {
    this.associative = associative;
  }

  static of(values: readonly string[]): ShellArray {
    const array = new ShellArray();
    for (const value of values) array.set(array.end, value);
    return array;
  }

  get length(): number {
    return this.entries.size;
  }

  /** The element that the bare name stands for. */
  get firstKey(): Key {
    return this.associative ? "0" : 0;
  }

  get(key: Key): string | undefined {
    return this.entries.get(key);
  }

  /** By how much `set` would change `size`. */
  growth(key: Key, value: string): number {
    const old = this.entries.get(key);
    return value.length + (old === undefined ? overhead(key) : -old.length);
  }

  set(key: Key, value: string): void {
    this.size += this.growth(key, value);
    if (typeof key === "number") {
      if (key >= this.end) this.end = key + 1;
      else if (!this.entries.has(key)) this.ordered = false;
    }
    this.entries.set(key, value);
  }

  delete(key: Key): void {
    const old = this.entries.get(key);
    if (old === undefined) return;
    this.size -= old.length + overhead(key);
    this.entries.delete(key);
    if (key !== this.end - 1) return;
    this.end = this.entries.has(key - 1) ? key : ((this.keys().at(-1) as number | undefined) ?? -1) + 1;
  }

  keys(): Key[] {
    if (this.associative) return inBashOrder([...this.entries.keys()] as string[]);
    this.sort();
    return [...this.entries.keys()];
  }

  values(): string[] {
    if (this.associative) return this.keys().map((key) => this.entries.get(key) as string);
    this.sort();
    return [...this.entries.values()];
  }

  /** In the order that rebuilds the same array. */
  pairs(): [Key, string][] {
    return [...this.entries];
  }

  clone(): ShellArray {
    return Object.assign(new ShellArray(), this, { entries: new Map(this.entries) });
  }

  private sort(): void {
    if (this.ordered) return;
    this.entries = new Map([...this.entries].sort(([left], [right]) => (left as number) - (right as number)));
    this.ordered = true;
  }
}

function overhead(key: Key): number {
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
  const units = /^[\0-\x7f]*$/.test(key) ? key : toBytes(key).toString("latin1");
  let state = 2166136261;
  // The shifts extend the sign, as C's `char` does.
  for (let at = 0; at < units.length; at++) state = Math.imul(state, 16777619) ^ ((units.charCodeAt(at) << 24) >> 24);
  return state;
}
