import type { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import type { Activity } from "./activity.js";

const longestPeriodMs = 1000;
/** With a time slice this often, something computes, though another process of the job may sleep. */
const busyEveryMs = 40;

/** Past its call's deadline, work may still compute only as long as a call may take, between two tool calls. */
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
