import { type SourceCallOptions, SourceError } from "../protocol/source.js";

export function cancelled(sent: boolean): SourceError {
  return new SourceError("the call was cancelled", { sent });
}

export function isCancelled(caller: SourceCallOptions): boolean {
  return caller.stop ? caller.stop.stopped !== undefined : caller.signal.aborted;
}

/** Returns the function that removes the listener. */
export function onCancel(caller: SourceCallOptions, listener: () => void): () => void {
  if (caller.stop) return caller.stop.onStop(listener);
  caller.signal.addEventListener("abort", listener);
  return () => caller.signal.removeEventListener("abort", listener);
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
