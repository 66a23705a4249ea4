import type { FileSystem } from "../../fs/file-system.js";
import type { Budget } from "../../runtime/budget.js";

/** For each locked path, the writers that wait for it, first come first. */
const queues = new WeakMap<FileSystem, Map<string, Set<() => void>>>();

/** Gives the function that unlocks, or `undefined` if the path was still locked after `waitMs`. */
export async function lockForWriting(
  fs: FileSystem,
  path: string,
  waitMs: number,
  budget: Budget,
): Promise<(() => void) | undefined> {
  const locks = queues.get(fs) ?? new Map<string, Set<() => void>>();
  queues.set(fs, locks);
  const waiting = locks.get(path);
  const queue = waiting ?? new Set();
  locks.set(path, queue);
  const unlock = (): void => {
    const [next] = queue;
    if (next) next();
    else locks.delete(path);
  };
  if (!waiting) return unlock;
  budget.throwIfStopped();
  return new Promise((resolve, reject) => {
    const leave = (settle: () => void): void => {
      queue.delete(take);
      clearTimeout(timer);
      forget();
      settle();
    };
    const take = (): void => leave(() => resolve(unlock));
    const timer = setTimeout(() => leave(() => resolve(undefined)), waitMs);
    const forget = budget.onStop((reason) => leave(() => reject(reason)));
    queue.add(take);
  });
}
