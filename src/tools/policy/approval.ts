import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf } from "../../bash/runtime/errors.js";
import { idOf } from "../../bash/text/ids.js";
import { escapeUnseen } from "../../bash/text/prose.js";
import type { NamedTool } from "../catalog/names.js";
import { needsInteraction } from "../catalog/rules.js";
import type { CallContext } from "./call-context.js";
import type { PendingCall } from "./control.js";
import { NotAllowed } from "./refusals.js";

/** Throws unless the user allows the call, or has allowed the tool for the run or the session. */
export async function approve(
  { prompts, scope, preapproval }: CallContext,
  tool: NamedTool,
  call: PendingCall,
  budget: Budget,
): Promise<void> {
  const { definition } = tool;
  const { approved } = scope.grants;
  const grant = idOf(scope.caller?.subject, scope.pool.targetOf(call.source), definition.name);
  const offersSession = !needsInteraction(definition);
  const isGranted = (): boolean => offersSession && approved.has(grant);
  if (isGranted() || (offersSession && preapproval?.covers(tool))) return;
  const { onApproval } = prompts.callbacks;
  if (!onApproval) {
    const advice = (offersSession && preapproval?.advice(tool)) || "Tell the user; another try will not help.";
    throw new NotAllowed("declined", "needs a person's approval, and no one can be asked here", advice);
  }
  // Calls made at once wait their turn here, and the answer to one may cover the rest.
  const ask = async (signal: AbortSignal): Promise<boolean> => {
    if (isGranted()) return true;
    const answer = await onApproval(call, { signal, offersSession });
    if (answer === "session" && offersSession && !signal.aborted) approved.add(grant);
    return answer === true || answer === "session";
  };
  const isApproved = await prompts.ask(ask, budget).catch((error: unknown) => {
    budget.throwIfStopped();
    throw new NotAllowed("declined", `not approved: ${messageOf(error)}`);
  });
  if (!isApproved) throw new NotAllowed("declined", "the user declined this call", "Do not try it another way.");
}

/** What a person is asked. Every argument is shown whole, with nothing in it left invisible. */
export function approvalRequest({ tool, arguments: args }: PendingCall): string {
  return `Allow ${tool}?\n${escapeUnseen(JSON.stringify(args, undefined, 2))}`;
}
