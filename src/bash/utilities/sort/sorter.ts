import type { Context } from "../../command/context.js";
import { bytesPerRank, endsKey, KeyStack } from "./key-stack.js";
import type { SortKey } from "./keys.js";

const insertionRun = 16;
/** Lines ranked between looks at the budget. */
const batchSize = 1024;

export interface Lines {
  readonly size: number;
  line(index: number): string;
}

/** A stretch of the order whose lines are equal in all earlier keys, and in this one up to `depth`. */
interface Tie {
  start: number;
  end: number;
  keyIndex: number;
  depth: number;
  /** Keys stacked above this height belong to ties that are already settled. */
  stackTop: number;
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
  private readonly stack: KeyStack;
  private readonly ties: Tie[] = [];
  private readonly lines: Lines;
  private readonly keys: readonly SortKey[];

  constructor(io: Context, lines: Lines, keys: readonly SortKey[]) {
    this.lines = lines;
    this.keys = keys;
    this.stack = new KeyStack(io, lines.size);
    this.order = new Uint32Array(lines.size);
    for (let at = 0; at < lines.size; at++) this.order[at] = at;
    this.ranks = new Float64Array(lines.size);
    this.spareOrder = new Uint32Array(lines.size);
    this.spareRanks = new Float64Array(lines.size);
  }

  async sort({ budget }: Context): Promise<void> {
    this.addTie(0, this.lines.size, 0, 0);
    for (let tie = this.ties.pop(); tie; tie = this.ties.pop()) {
      const { start, end } = tie;
      this.stack.top = tie.stackTop;
      for (let at = start; tie.depth === 0 && at < end; at++) {
        const pause = budget.spend(this.pushKey(tie, at));
        if (pause) await pause;
      }
      for (let at = start; at < end; at += batchSize) {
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

  /** Gives the work that it took, as `rank` does. */
  private pushKey({ keyIndex }: Tie, at: number): number {
    const index = this.order[at] as number;
    const line = this.lines.line(index);
    this.stack.push(index, (this.keys[keyIndex] as SortKey).of(line));
    return 1 + (line.length >> 2);
  }

  private rank({ end, keyIndex, depth }: Tie, from: number): number {
    const { order, ranks, stack } = this;
    const sign = this.keys[keyIndex]?.reverse ? -1 : 1;
    const to = Math.min(from + batchSize, end);
    for (let at = from; at < to; at++) ranks[at] = sign * stack.rank(order[at] as number, depth);
    return to - from;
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
    let left = start;
    let right = middle;
    let at = start;
    // Arithmetic in place of a branch, which the processor would guess wrong half of the time.
    for (; left < middle && right < end; at++) {
      const fromRight = +((ranks[right] as number) < (ranks[left] as number));
      const from = left + ((right - left) & -fromRight);
      spareRanks[at] = ranks[from] as number;
      spareOrder[at] = order[from] as number;
      right += fromRight;
      left += 1 - fromRight;
    }
    ranks.copyWithin(at, left, middle).set(spareRanks.subarray(start, at), start);
    order.copyWithin(at, left, middle).set(spareOrder.subarray(start, at), start);
  }

  private findTies({ start, end, keyIndex, depth }: Tie): void {
    const { ranks } = this;
    for (let first = start, at = start + 1; at <= end; at++) {
      if (at < end && ranks[at] === ranks[first]) continue;
      if (at - first > 1) {
        if (endsKey(ranks[first] as number)) this.addTie(first, at, keyIndex + 1, 0);
        else this.addTie(first, at, keyIndex, depth + bytesPerRank);
      }
      first = at;
    }
  }

  private addTie(start: number, end: number, keyIndex: number, depth: number): void {
    if (keyIndex < this.keys.length) this.ties.push({ start, end, keyIndex, depth, stackTop: this.stack.top });
  }
}

/** The line numbers in sorted order. */
export async function sortedOrder(io: Context, lines: Lines, keys: readonly SortKey[]): Promise<Uint32Array> {
  const sorter = new Sorter(io, lines, keys);
  await sorter.sort(io);
  return sorter.order;
}
