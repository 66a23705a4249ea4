import { setTimeout as sleep } from "node:timers/promises";
import { SourceError } from "../protocol/source.js";
import { cancelled } from "./cancellation.js";
import { explain } from "./failures.js";

const maxTries = 10;
const shortestWaitMs = 100;
/** A wait must leave this much time for the request itself. */
const marginMs = 500;

/** The server did not run the request, and said when to try again. */
class RateLimitError extends SourceError {
  readonly waitMs: number;

  constructor(waitMs: number) {
    const fix = `It asks for a wait of ${Math.ceil(waitMs / 1000)} s. Try again after that.`;
    super("too many requests (HTTP 429)", { sent: false, fix });
    this.waitMs = waitMs;
  }
}

/** `Retry-After` is a number of seconds, or a date by the server's own clock. */
export function rateLimitOf({ status, headers }: Response): RateLimitError | undefined {
  const after = status === 429 && headers.get("retry-after");
  if (!after) return undefined;
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const waitMs = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now;
  return Number.isNaN(waitMs) ? undefined : new RateLimitError(Math.max(waitMs, shortestWaitMs));
}

/** Tries again after each wait that the server asks for, while there is time. */
export async function withinRateLimit<T>(
  attempt: () => Promise<T>,
  remainingMs: () => number,
  signal: AbortSignal,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const limit = explain(error);
      const canWait = limit instanceof RateLimitError && limit.waitMs + marginMs < remainingMs();
      if (!canWait || tries === maxTries) throw error;
      await sleep(limit.waitMs, undefined, { signal }).catch(() => Promise.reject(cancelled(false)));
    }
  }
}
