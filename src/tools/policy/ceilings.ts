// When a run may make no more calls. Those in flight still finish, so that what was done can be told and resumed.
import type { Budget } from "../../bash/runtime/budget.js";
import { Drain } from "../../bash/runtime/errors.js";
import type { CallContext } from "./call-context.js";

/** How long the rest of a pipeline may take once the last call has ended. */
const drainMs = 3000;
/** Kept before the deadline for that. */
const reserveMs = 500;

/** Refused attempts count too, or a loop of them could flood the audit trail. */
export function countAttempt(context: CallContext, budget: Budget): void {
  const { maxCallsPerRun } = context.settings;
  if (budget.root.draining) throw budget.root.draining;
  if (++context.record.attempts <= maxCallsPerRun) return;
  const advice = "Look for a runaway loop, or do the rest in another call.";
  drain(
    context,
    budget,
    new Drain("limit", `too many tool calls (policy.maxCallsPerRun is ${maxCallsPerRun}). ${advice}`),
  );
}

/** Refuses a call that the deadline would likely cut off, going by the earlier calls of its tool. */
export function checkTimeLeft(context: CallContext, tool: string, budget: Budget): void {
  const { record, settings } = context;
  const slowest = record.slowestMs.get(tool);
  if (slowest === undefined) return;
  const needed = 1.5 * slowest + Math.min(reserveMs, settings.timeoutMs / 20);
  if (budget.root.remainingMs < Math.min(needed, settings.timeoutMs / 3)) drain(context, budget, new Drain("timeout"));
}

/** Call it as each call ends. A draining run that lingers with no call in flight is stopped. */
export function watchDrain({ record }: CallContext, { root }: Budget): void {
  const { draining } = root;
  if (draining && record.inFlight === 0)
    root.sleep(drainMs).then(
      () => root.stop(draining),
      () => {},
    );
}

function drain(context: CallContext, budget: Budget, reason: Drain): never {
  const { root } = budget;
  if (!root.draining) {
    root.draining = reason;
    watchDrain(context, budget);
  }
  throw root.draining;
}
