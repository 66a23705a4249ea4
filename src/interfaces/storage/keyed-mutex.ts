import pLimit, { type LimitFunction } from "p-limit";
import type { Budget } from "../../bash/runtime/budget.js";

/** Runs the work of each key in order. A key with no work costs nothing. */
export class KeyedMutex {
  private readonly queues = new Map<string, { inOrder: LimitFunction; users: number }>();

  async run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(key) ?? { inOrder: pLimit(1), users: 0 };
    this.queues.set(key, queue);
    queue.users++;
    try {
      return await queue.inOrder(work);
    } finally {
      if (--queue.users === 0) this.queues.delete(key);
    }
  }

  /** Waits for the key's turn, unless the budget stops first. Gives the function that ends the turn. */
  enter(key: string, wait: Budget): Promise<() => void> {
    const entered = new Promise<() => void>((begin) => this.run(key, () => new Promise<void>((end) => begin(end))));
    return wait.race(entered, () => entered.then((end) => end()));
  }

  isBusy(key: string): boolean {
    return this.queues.has(key);
  }
}
