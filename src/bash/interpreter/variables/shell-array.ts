import { entryOverhead } from "../../runtime/limits.js";
import { sortIntoBuckets } from "../../runtime/sorting.js";
import { pieceSize, toByteString } from "../../text/text.js";
import { StringMap } from "./string-map.js";

/** A number in an indexed array, a string in an associative one. */
export type ArrayKey = number | string;

/** What indexed and associative arrays share: the count of the memory that they hold. */
export abstract class ShellArray {
  abstract readonly associative: boolean;
  /** The element that the bare name stands for. */
  abstract readonly firstKey: ArrayKey;
  /** The memory that it holds. */
  size = 0;
  /** One past the highest index. */
  end = 0;

  static create(associative: boolean): ShellArray {
    return associative ? new AssociativeArray() : new IndexedArray();
  }

  static of(values: readonly string[]): ShellArray {
    const size = values.reduce((total, value) => total + value.length + entryOverhead, 0);
    return Object.assign(new IndexedArray(), { entries: values.slice(), end: values.length, size });
  }

  abstract get length(): number;
  abstract get(key: ArrayKey): string | undefined;
  /** In the order that scripts see. */
  abstract keys(): ArrayKey[];
  /** In the order that rebuilds the same array. */
  abstract pairs(): [ArrayKey, string][];
  abstract clone(): ShellArray;
  protected abstract store(key: ArrayKey, value: string): void;
  protected abstract remove(key: ArrayKey): void;

  /** The `owner` is told by how much `size` will grow, and may throw to refuse that. */
  set(key: ArrayKey, value: string, owner?: { charge(size: number): void }): void {
    const old = this.get(key);
    const growth = value.length + (old === undefined ? overhead(key) : -old.length);
    owner?.charge(growth);
    this.size += growth;
    this.store(key, value);
  }

  delete(key: ArrayKey): void {
    const old = this.get(key);
    if (old === undefined) return;
    this.size -= old.length + overhead(key);
    this.remove(key);
  }

  /** Use it before the array changes again. */
  values(): readonly string[] {
    return this.keys().map((key) => this.get(key) as string);
  }
}

class IndexedArray extends ShellArray {
  readonly associative = false;
  readonly firstKey = 0;
  /** A plain list for as long as the indexes run from 0 without a gap. */
  private entries: string[] | Map<number, string> = [];
  private ordered = true;

  get length(): number {
    return Array.isArray(this.entries) ? this.end : this.entries.size;
  }

  get(index: number): string | undefined {
    return Array.isArray(this.entries) ? this.entries[index] : this.entries.get(index);
  }

  keys(): number[] {
    if (Array.isArray(this.entries)) return this.entries.map((_, index) => index);
    if (!this.ordered) this.entries = new Map(this.pairs().sort(([left], [right]) => left - right));
    this.ordered = true;
    return [...this.entries.keys()];
  }

  override values(): readonly string[] {
    return Array.isArray(this.entries) ? this.entries : super.values();
  }

  pairs(): [number, string][] {
    return [...this.entries.entries()];
  }

  clone(): ShellArray {
    const entries = Array.isArray(this.entries) ? this.entries.slice() : new Map(this.entries);
    return Object.assign(new IndexedArray(), this, { entries });
  }

  protected store(index: number, value: string): void {
    if (index < this.end && this.get(index) === undefined) this.ordered = false;
    if (Array.isArray(this.entries) && index <= this.end) this.entries[index] = value;
    else this.asMap().set(index, value);
    if (index >= this.end) this.end = index + 1;
  }

  protected remove(index: number): void {
    const isLast = index === this.end - 1;
    if (isLast && Array.isArray(this.entries)) this.entries.pop();
    else this.asMap().delete(index);
    if (isLast) this.end = this.endBelow(index);
  }

  /** One past the highest index under this one. Stepping down is quicker than listing the keys, unless the gap is wide. */
  private endBelow(index: number): number {
    const steps = Math.min(index, Array.isArray(this.entries) ? 1 : this.entries.size);
    for (let end = index; end > index - steps; end--) if (this.get(end - 1) !== undefined) return end;
    return (this.keys().at(-1) ?? -1) + 1;
  }

  private asMap(): Map<number, string> {
    if (Array.isArray(this.entries)) this.entries = new Map(this.entries.entries());
    return this.entries;
  }
}

class AssociativeArray extends ShellArray {
  readonly associative = true;
  readonly firstKey = "0";
  private readonly entries = new StringMap();

  get length(): number {
    return this.entries.size;
  }

  get(key: string): string | undefined {
    return this.entries.get(key);
  }

  keys(): string[] {
    return inBashOrder(this.entries.keys());
  }

  pairs(): [string, string][] {
    return this.entries.keys().map((key) => [key, this.get(key) as string]);
  }

  clone(): ShellArray {
    return Object.assign(new AssociativeArray(), this, { entries: this.entries.clone() });
  }

  protected store(key: string, value: string): void {
    this.entries.set(key, value);
  }

  protected remove(key: string): void {
    this.entries.delete(key);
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
