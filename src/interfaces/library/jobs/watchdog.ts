import type { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import type { Activity } from "./activity.js";

const longestPeriodMs = 1000;
/** A job that uses up a time slice this often is computing, even if one of its processes sleeps. */
const busyEveryMs = 40;

/** Stops a job that computes for `timeoutMs` without a tool call. Gives the function that ends the watch. */
export function watchComputing(
  part: Budget,
  activity: Activity,
  timeoutMs: number,
  { stop, onTick }: { stop(reason: Stop): void; onTick(): void },
): () => void {
  const periodMs = Math.min(longestPeriodMs, timeoutMs / 5);
  let computingMs = 0;
  activity.slices.set(part, 0);
  const timer = setInterval(() => {
    const isBusy = (activity.slices.get(part) ?? 0) >= periodMs / busyEveryMs;
    activity.slices.set(part, 0);
    if (activity.sinceCallMs(part) < periodMs) computingMs = 0;
    else if (isBusy || activity.sinceIdleMs(part) > 0) computingMs += periodMs;
    if (computingMs < timeoutMs) return onTick();
    stop(new Stop("timeout", `timed out after ${timeoutMs / 1000} s of computing with no tool call.`));
  }, periodMs);
  return () => {
    clearInterval(timer);
    activity.slices.delete(part);
  };
}
