import { SourceError } from "../catalog/source.js";

/** The SDK has no way to turn its own timeouts off, and this is the most that a timer takes. */
export const longestWaitMs = 2 ** 31 - 1;

export function cancelled(sent: boolean): SourceError {
  return new SourceError("the call was cancelled", { sent });
}

/** Waits for work that goes on regardless, and gives up when the signal aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal, { sent }: { sent: boolean }): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(cancelled(sent));
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

/** Waits until the work settles, either way, but no longer than `milliseconds`. */
export async function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  // Before the import, during which a failure would count as unhandled.
  const settled = work.catch(() => {});
  const { default: pTimeout } = await import("p-timeout");
  await pTimeout(settled, { milliseconds, message: false });
}
