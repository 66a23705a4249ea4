import type { Context } from "../../command/context.js";
import type { LineStore } from "../shared/line-store.js";
import { PackedBytes } from "../shared/packed-bytes.js";
import type { SortKey } from "./keys.js";
import { bytesPerRank, endsKey, PackedKeys } from "./packed-keys.js";

/** Up to this many lines are sorted by insertion. */
const shortRun = 32;
/** Lines keyed, or ties settled, between looks at the budget. */
const unitsPerStep = 4096;
/** A pass of the radix sort looks at this many bits. */
const digitMask = 0x7ff;
/** Where the next line with each digit goes. A pass never pauses, so all sorts share it. */
const places = new Int32Array(digitMask + 1);

/** A stretch of the order whose lines are equal in all earlier keys, and in this one up to `depth`. */
interface Tie {
  start: number;
  end: number;
  keyIndex: number;
  depth: number;
  /** The lines before this one have their keys on the stack. */
  keyedEnd: number;
  /** Once the lines are ranked, the bits in which the ranks differ and that no pass has sorted by yet. */
  unsortedBits: number | undefined;
  /** Keys stacked above this height belong to ties that are already settled. */
  stackTop: number;
}

/**
 * A stable radix sort that can pause. It sorts by the first bytes of the first key, held as numbers in a
 * typed array, then sorts each run of ties by the next bytes or the next key. That is several times
 * faster than comparing strings, and works out a later key only for the lines that need it.
 */
class Sorter {
  /** Line numbers. */
  readonly order: Uint32Array;
  private readonly ranks: Int32Array;
  private readonly spareOrder: Uint32Array;
  private readonly spareRanks: Int32Array;
  /** The keys that had to be worked out, of the lines now being sorted. */
  private readonly stack: PackedKeys;
  /** For each key, where it is found: a whole line needs no copy. */
  private readonly sources: PackedKeys[];
  private readonly keyLines: readonly number[] | undefined;
  private readonly ties: Tie[] = [];
  private readonly lines: LineStore;
  private readonly keys: readonly SortKey[];

  constructor(io: Context, lines: LineStore, keys: readonly SortKey[], keyLines?: readonly number[]) {
    this.lines = lines;
    this.keys = keys;
    this.keyLines = keyLines;
    this.stack = new PackedKeys(new PackedBytes(io), new Uint32Array(lines.size), new Uint32Array(lines.size));
    const whole = new PackedKeys(lines.packed, lines.starts, lines.starts.subarray(1));
    this.sources = keys.map(({ isWholeLine }) => (isWholeLine && !keyLines ? whole : this.stack));
    this.order = new Uint32Array(lines.size);
    for (let at = 0; at < lines.size; at++) this.order[at] = at;
    this.ranks = new Int32Array(lines.size);
    this.spareOrder = new Uint32Array(lines.size);
    this.spareRanks = new Int32Array(lines.size);
    if (lines.size > 1) this.addTie(0, lines.size, 0, 0);
  }

  /** Sorts some more, and gives the work that this took: none once all is sorted. */
  step(): number {
    const { ties } = this;
    let work = 0;
    while (work < unitsPerStep && ties.length > 0) {
      const tie = ties[ties.length - 1] as Tie;
      if (tie.keyedEnd < tie.end) work += this.pushKeys(tie);
      else if (tie.unsortedBits === undefined) work += this.rank(tie);
      else if (tie.unsortedBits !== 0) work += this.distribute(tie, tie.unsortedBits);
      else work += this.findTies(ties.pop() as Tie);
    }
    return work;
  }

  private pushKeys(tie: Tie): number {
    const { order, lines, stack } = this;
    const key = this.keys[tie.keyIndex] as SortKey;
    let work = 0;
    stack.packed.length = tie.stackTop;
    while (tie.keyedEnd < tie.end && work < unitsPerStep) {
      const index = order[tie.keyedEnd++] as number;
      const line = lines.line(this.keyLines?.[index] ?? index);
      stack.push(index, key.of(line));
      work += 1 + (line.length >> 2);
    }
    tie.stackTop = stack.packed.length;
    return work;
  }

  private rank(tie: Tie): number {
    const { order, ranks } = this;
    const { start, end } = tie;
    const source = this.sources[tie.keyIndex] as PackedKeys;
    const depth = tie.depth + source.sharedLength(order, start, end, tie.depth);
    const flip = this.keys[tie.keyIndex]?.reverse ? -1 : 0;
    const first = source.rank(order[start] as number, depth) ^ flip;
    let differing = 0;
    for (let at = start; at < end; at++) {
      const rank = source.rank(order[at] as number, depth) ^ flip;
      ranks[at] = rank;
      differing |= rank ^ first;
    }
    const isShort = end - start <= shortRun;
    if (isShort && differing !== 0) this.insertionSort(start, end);
    tie.depth = depth;
    tie.unsortedBits = isShort ? 0 : differing;
    return end - start;
  }

  private insertionSort(start: number, end: number): void {
    const { order, ranks } = this;
    for (let next = start + 1; next < end; next++) {
      const rank = ranks[next] as number;
      const index = order[next] as number;
      let at = next;
      for (; at > start && (ranks[at - 1] as number) >>> 0 > rank >>> 0; at--) {
        ranks[at] = ranks[at - 1] as number;
        order[at] = order[at - 1] as number;
      }
      ranks[at] = rank;
      order[at] = index;
    }
  }

  /** One pass, by the lowest of the bits that are not sorted yet. */
  private distribute(tie: Tie, bits: number): number {
    const { order, ranks, spareOrder, spareRanks } = this;
    const { start, end } = tie;
    const shift = 31 - Math.clz32(bits & -bits);
    const mask = (bits >>> shift) & (end - start > digitMask ? digitMask : 0xff);
    places.fill(0, 0, mask + 1);
    for (let at = start; at < end; at++) (places[((ranks[at] as number) >>> shift) & mask] as number)++;
    for (let digit = 0, place = start; digit <= mask; digit++) {
      const count = places[digit] as number;
      places[digit] = place;
      place += count;
    }
    for (let at = start; at < end; at++) {
      const rank = ranks[at] as number;
      const place = (places[(rank >>> shift) & mask] as number)++;
      spareRanks[place] = rank;
      spareOrder[place] = order[at] as number;
    }
    for (let at = start; at < end; at++) {
      ranks[at] = spareRanks[at] as number;
      order[at] = spareOrder[at] as number;
    }
    tie.unsortedBits = bits ^ (mask << shift);
    return end - start;
  }

  private findTies({ start, end, keyIndex, depth, stackTop }: Tie): number {
    const { ranks } = this;
    const flip = this.keys[keyIndex]?.reverse ? -1 : 0;
    this.stack.packed.length = stackTop;
    for (let first = start, at = start + 1; at <= end; at++) {
      if (at < end && ranks[at] === ranks[first]) continue;
      if (at - first > 1) {
        if (endsKey((ranks[first] as number) ^ flip)) this.addTie(first, at, keyIndex + 1, 0);
        else this.addTie(first, at, keyIndex, depth + bytesPerRank);
      }
      first = at;
    }
    return end - start;
  }

  private addTie(start: number, end: number, keyIndex: number, depth: number): void {
    if (keyIndex === this.keys.length) return;
    const keyedEnd = depth === 0 && this.sources[keyIndex] === this.stack ? start : end;
    this.ties.push({
      start,
      end,
      keyIndex,
      depth,
      keyedEnd,
      unsortedBits: undefined,
      stackTop: this.stack.packed.length,
    });
  }
}

/** The line numbers in sorted order. With `keyLines`, line `n` is sorted by the keys of line `keyLines[n]`. */
export async function sortedOrder(
  io: Context,
  lines: LineStore,
  keys: readonly SortKey[],
  keyLines?: readonly number[],
): Promise<Uint32Array> {
  const sorter = new Sorter(io, lines, keys, keyLines);
  for (let work = sorter.step(); work > 0; work = sorter.step()) {
    const pause = io.budget.spend(work);
    if (pause) await pause;
  }
  return sorter.order;
}
