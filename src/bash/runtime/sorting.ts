import type { Budget } from "./budget.js";
import type { Maybe } from "./maybe.js";

type Compare<T> = (left: T, right: T) => number;

/** As many items as one native sort can take without stalling the host. */
const longestRun = 4096;
const unitsPerComparison = 16;

/** A stable sort that ticks the budget. Use the result: the array that is given may or may not be changed. */
export function sortInTurns<T>(items: T[], compare: Compare<T>, budget: Budget): Maybe<T[]> {
  return items.length <= longestRun ? items.sort(compare) : mergeHalves(items, compare, budget);
}

async function mergeHalves<T>(items: T[], compare: Compare<T>, budget: Budget): Promise<T[]> {
  const middle = items.length >> 1;
  const left = await sortInTurns(items.slice(0, middle), compare, budget);
  const right = await sortInTurns(items.slice(middle), compare, budget);
  const merged: T[] = [];
  let inLeft = 0;
  let inRight = 0;
  while (inLeft < left.length && inRight < right.length) {
    merged.push((compare(left[inLeft] as T, right[inRight] as T) <= 0 ? left[inLeft++] : right[inRight++]) as T);
    const pause = budget.spend(unitsPerComparison);
    if (pause) await pause;
  }
  return merged.concat(left.slice(inLeft), right.slice(inRight));
}

/** Puts indexes in the order of a chained hash table that has `size` buckets and adds to the front of each. */
export function sortIntoBuckets(order: Uint32Array, hashes: Uint32Array, size: number): void {
  const heads = new Int32Array(size).fill(-1);
  const links = new Int32Array(order.length);
  for (const index of order) {
    const bucket = (hashes[index] as number) % size;
    links[index] = heads[bucket] as number;
    heads[bucket] = index;
  }
  let position = 0;
  for (const head of heads)
    for (let index = head; index >= 0; index = links[index] as number) order[position++] = index;
}
