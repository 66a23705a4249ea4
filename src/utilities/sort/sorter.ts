import type { Context } from "../../command/context.js";
import type { SortKey } from "./keys.js";

/** Six bytes, each with one more value for "the key has ended", fit in a double exactly. */
const bytesPerRank = 6;
const radix = 257;
const insertionRun = 16;

/** A stretch of the order whose lines are equal in all earlier keys, and in this one up to `depth`. */
interface Tie {
  start: number;
  end: number;
  keyIndex: number;
  depth: number;
}

/**
 * A stable sort that can pause. It sorts by the first bytes of the first key, held as numbers in a
 * typed array, then sorts each run of ties by the next bytes or the next key. That is several times
 * faster than comparing strings, and works out a later key only for the lines that need it.
 */
class Sorter {
  /** Line numbers. */
  readonly order: Uint32Array;
  private readonly ranks: Float64Array;
  private readonly spareOrder: Uint32Array;
  private readonly spareRanks: Float64Array;
  /** The current key of each line, by line number. */
  private readonly values: string[];
  private readonly ties: Tie[] = [];
  private readonly lines: readonly string[];
  private readonly keys: readonly SortKey[];

  constructor(lines: readonly string[], keys: readonly SortKey[]) {
    this.lines = lines;
    this.keys = keys;
    this.values = lines.slice();
    this.order = new Uint32Array(lines.length);
    for (let at = 0; at < lines.length; at++) this.order[at] = at;
    this.ranks = new Float64Array(lines.length);
    this.spareOrder = new Uint32Array(lines.length);
    this.spareRanks = new Float64Array(lines.length);
  }

  async sort({ budget }: Context): Promise<void> {
    this.addTie(0, this.lines.length, 0, 0);
    for (let tie = this.ties.pop(); tie; tie = this.ties.pop()) {
      const { start, end } = tie;
      for (let at = start; at < end; at++) {
        const pause = budget.spend(this.rank(tie, at));
        if (pause) await pause;
      }
      for (let at = start; at < end; at += insertionRun) {
        this.insertionSort(at, Math.min(at + insertionRun, end));
        const pause = budget.spend(insertionRun);
        if (pause) await pause;
      }
      for (let width = insertionRun; width < end - start; width *= 2) {
        for (let at = start; at + width < end; at += 2 * width) {
          this.merge(at, at + width, Math.min(at + 2 * width, end));
          const pause = budget.spend(width);
          if (pause) await pause;
        }
      }
      this.findTies(tie);
    }
  }

  /** Gives the work that it took. */
  private rank({ keyIndex, depth }: Tie, at: number): number {
    const key = this.keys[keyIndex] as SortKey;
    const index = this.order[at] as number;
    const line = this.lines[index] as string;
    if (depth === 0) this.values[index] = key.of(line);
    const value = this.values[index] as string;
    let rank = 0;
    for (let offset = depth; offset < depth + bytesPerRank; offset++) {
      rank = rank * radix + (offset < value.length ? value.charCodeAt(offset) + 1 : 0);
    }
    this.ranks[at] = key.reverse ? -rank : rank;
    return depth === 0 ? 1 + (line.length >> 2) : 1;
  }

  private insertionSort(start: number, end: number): void {
    const { order, ranks } = this;
    for (let next = start + 1; next < end; next++) {
      const rank = ranks[next] as number;
      const index = order[next] as number;
      let at = next;
      for (; at > start && (ranks[at - 1] as number) > rank; at--) {
        ranks[at] = ranks[at - 1] as number;
        order[at] = order[at - 1] as number;
      }
      ranks[at] = rank;
      order[at] = index;
    }
  }

  private merge(start: number, middle: number, end: number): void {
    const { order, ranks, spareOrder, spareRanks } = this;
    if ((ranks[middle - 1] as number) <= (ranks[middle] as number)) return;
    for (let at = start; at < middle; at++) {
      spareRanks[at] = ranks[at] as number;
      spareOrder[at] = order[at] as number;
    }
    for (let left = start, right = middle, at = start; left < middle; at++) {
      if (right < end && (ranks[right] as number) < (spareRanks[left] as number)) {
        ranks[at] = ranks[right] as number;
        order[at] = order[right++] as number;
      } else {
        ranks[at] = spareRanks[left] as number;
        order[at] = spareOrder[left++] as number;
      }
    }
  }

  private findTies({ start, end, keyIndex, depth }: Tie): void {
    const { ranks } = this;
    for (let first = start, at = start + 1; at <= end; at++) {
      if (at < end && ranks[at] === ranks[first]) continue;
      if (at - first > 1) {
        const keyEnded = (ranks[first] as number) % radix === 0;
        if (keyEnded) this.addTie(first, at, keyIndex + 1, 0);
        else this.addTie(first, at, keyIndex, depth + bytesPerRank);
      }
      first = at;
    }
  }

  private addTie(start: number, end: number, keyIndex: number, depth: number): void {
    if (keyIndex < this.keys.length) this.ties.push({ start, end, keyIndex, depth });
  }
}

/** The line numbers in sorted order. */
export async function sortedOrder(
  io: Context,
  lines: readonly string[],
  keys: readonly SortKey[],
): Promise<Uint32Array> {
  const sorter = new Sorter(lines, keys);
  await sorter.sort(io);
  return sorter.order;
}
