import { entryOverhead } from "../../runtime/limits.js";
import { sortIntoBuckets } from "../../runtime/sorting.js";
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

  /** The `owner` is told by how much `size` will grow, and may throw to refuse that. */
  set(key: ArrayKey, value: string, owner?: { charge(size: number): void }): void {
    const old = this.get(key);
    const growth = value.length + (old === undefined ? overhead(key) : -old.length);
    owner?.charge(growth);
    this.size += growth;
    if (typeof key === "number" && key < this.end && old === undefined) this.ordered = false;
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
    if (isLast) this.end = this.endBelow(key);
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

  /** One past the highest index under this one. Stepping down is quicker than listing the keys, unless the gap is wide. */
  private endBelow(index: number): number {
    for (let end = index; end > 0 && index - end < this.length; end--) if (this.get(end - 1) !== undefined) return end;
    return ((this.keys().at(-1) as number | undefined) ?? -1) + 1;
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
  const [order, hashes] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  keys.forEach((key, index) => {
    order[index] = index;
    hashes[index] = hash(key);
  });
  // The table grows fourfold when it holds two keys for each bucket, and every growth reorders them.
  let buckets = 1024;
  for (; keys.length > 2 * buckets; buckets *= 4) sortIntoBuckets(order.subarray(0, 2 * buckets), hashes, buckets);
  sortIntoBuckets(order, hashes, buckets);
  return keys.map((_, position) => keys[order[position] as number] as string);
}

function hash(key: string): number {
  const units = toByteString(key.slice(0, pieceSize));
  let state = 2166136261;
  // The shifts extend the sign, as C's `char` does.
  for (let at = 0; at < units.length; at++) state = Math.imul(state, 16777619) ^ ((units.charCodeAt(at) << 24) >> 24);
  return state;
}
