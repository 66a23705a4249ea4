import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf } from "../../bash/runtime/errors.js";
import { escapeUnseen } from "../../bash/text/prose.js";
import type { CallContext } from "./call-context.js";
import type { PendingCall } from "./control.js";
import { NotAllowed } from "./refusals.js";

/** Throws unless the user allows the call. */
export async function approve({ prompts }: CallContext, call: PendingCall, budget: Budget): Promise<void> {
  const { onApproval } = prompts.callbacks;
  if (!onApproval) {
    const advice = "Tell the user; another try will not help.";
    throw new NotAllowed("declined", "needs a person's approval, and no one can be asked here", advice);
  }
  let answer: boolean;
  try {
    answer = await prompts.ask((signal) => onApproval(call, { signal }), budget);
  } catch (error) {
    budget.throwIfStopped();
    throw new NotAllowed("declined", `not approved: ${messageOf(error)}`);
  }
  if (answer !== true) throw new NotAllowed("declined", "the user declined this call", "Do not try it another way.");
}

/** What a person is asked. Every argument is shown whole, with nothing in it left invisible. */
export function approvalRequest({ tool, arguments: args }: PendingCall): string {
  return `Allow ${tool}?\n${escapeUnseen(JSON.stringify(args, undefined, 2))}`;
}
