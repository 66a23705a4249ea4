/** The most that a timer takes. It stands for "never" where a timeout cannot be turned off, as in the MCP SDK. */
export const longestWaitMs = 2 ** 31 - 1;

/** Waits until the work settles, either way, but no longer than `milliseconds`. */
export async function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  // Before the import, during which a failure would count as unhandled.
  const settled = work.catch(() => {});
  const { default: pTimeout } = await import("p-timeout");
  await pTimeout(settled, { milliseconds, message: false });
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<T = void>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
