import pLimit, { type LimitFunction } from "p-limit";
import type { Budget } from "../../bash/runtime/budget.js";

/** Runs the work of each key in order. A key with no work costs nothing. */
export class KeyedMutex {
  private readonly mutex = new Map<string, { inOrder: LimitFunction; users: number }>();

  async run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const lane = this.mutex.get(key) ?? { inOrder: pLimit(1), users: 0 };
    this.mutex.set(key, lane);
    lane.users++;
    try {
      return await lane.inOrder(work);
    } finally {
      if (--lane.users === 0) this.mutex.delete(key);
    }
  }

  /** Waits for the key's turn, unless the budget stops first. Gives the function that ends the turn. */
  enter(key: string, wait: Budget): Promise<() => void> {
    const entered = new Promise<() => void>((begin) => this.run(key, () => new Promise<void>((end) => begin(end))));
    return wait.race(entered, () => entered.then((end) => end()));
  }

  isBusy(key: string): boolean {
    return this.mutex.has(key);
  }
}
