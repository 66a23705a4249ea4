import type { Budget, BudgetObserver } from "../../../bash/runtime/budget.js";
import { now } from "../../../bash/runtime/scheduler.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import type { CallEntry } from "../../../tools/policy/call-record.js";
import type { Progress } from "../../../tools/protocol/source.js";

interface FollowedCall {
  readonly entry: CallEntry;
  readonly budget: Budget;
  /** Whether a script that waits on this call may become a job. */
  readonly mayOutlive: boolean;
  endedAt?: number;
  progress?: Progress;
}

const maxProgressChars = 80;

/** Tracks what one run waits for: tool calls, sleeps and jobs. `part` is a budget, and stands for all below it too. */
export class Activity implements BudgetObserver {
  private readonly calls = new Map<CallEntry, FollowedCall>();
  private readonly idlers = new Set<{ budget: Budget }>();
  /** For each part that is watched, the time slices that it has used up. */
  readonly slices = new Map<Budget, number>();
  private lastIdle: { budget: Budget; endedAt: number } | undefined;

  began(entry: CallEntry, budget: Budget, mayOutlive: boolean): void {
    this.calls.set(entry, { entry, budget, mayOutlive });
  }

  update(entry: CallEntry, news: Pick<FollowedCall, "endedAt" | "progress">): void {
    Object.assign(this.calls.get(entry) ?? {}, news);
  }

  idle(budget: Budget, until: Promise<unknown>): void {
    const idler = { budget };
    const wake = (): void => {
      this.idlers.delete(idler);
      this.lastIdle = { budget, endedAt: now() };
    };
    this.idlers.add(idler);
    until.then(wake, wake);
  }

  busy(budget: Budget): void {
    for (const [part, count] of this.slices) if (budget.isWithin(part)) this.slices.set(part, count + 1);
  }

  /** Nothing for an attempt that never reached the gate. */
  budgetOf(entry: CallEntry): Budget | undefined {
    return this.calls.get(entry)?.budget;
  }

  /** The time since its last call ended: 0 during one, and infinite before the first. */
  sinceCallMs(part: Budget): number {
    const time = now();
    let last = Number.NEGATIVE_INFINITY;
    for (const { mayOutlive, endedAt = time } of this.callsOf(part)) if (mayOutlive) last = Math.max(last, endedAt);
    return time - last;
  }

  /** As `sinceCallMs`, for `sleep` and for `wait` on a job of the session. */
  sinceIdleMs(part: Budget): number {
    if ([...this.idlers].some(({ budget }) => budget.isWithin(part))) return 0;
    return this.lastIdle?.budget.isWithin(part) ? now() - this.lastIdle.endedAt : Number.POSITIVE_INFINITY;
  }

  /** As in `12 calls finished, waiting on deploy: 3/10 building`. */
  describe(part: Budget): string {
    const calls = this.callsOf(part);
    const open = calls.filter(({ endedAt }) => endedAt === undefined);
    const finished = calls.length - open.length;
    const shown = open.findLast(({ progress }) => progress) ?? open[0];
    return [
      finished > 0 && `${finished} tool call${finished > 1 ? "s" : ""} finished`,
      shown && `waiting on ${shown.entry.tool}${progressText(shown.progress)}`,
      open.length > 1 && `and ${open.length - 1} more`,
    ]
      .filter(Boolean)
      .join(", ");
  }

  private callsOf(part: Budget): FollowedCall[] {
    return [...this.calls.values()].filter(({ budget }) => budget.isWithin(part));
  }
}

function progressText(reported: Progress | undefined): string {
  if (!reported) return "";
  const { progress, total, message = "" } = reported;
  const text = `${progress}${total ? `/${total}` : ""} ${String(message).slice(0, 4 * maxProgressChars)}`;
  return `: ${clip(oneLine(text.trim()), maxProgressChars)}`;
}
