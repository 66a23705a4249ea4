// Every call to a source passes here: the ceiling, visibility, hooks, approval, a free slot, and the audit trail.

import type { Budget } from "../../bash/runtime/budget.js";
import { Drain, messageOf, ShellError } from "../../bash/runtime/errors.js";
import { now } from "../../bash/runtime/scheduler.js";
import type { JsonObject } from "../../bash/text/json.js";
import type { NamedTool } from "../catalog/names.js";
import { resultLength } from "../protocol/exact-numbers.js";
import type { Files } from "../protocol/files.js";
import { type Source, type SourceCallOptions, SourceError, type ToolResult } from "../protocol/source.js";
import { approve } from "./approval.js";
import type { CallContext } from "./call-context.js";
import { GatedCallOptions } from "./call-options.js";
import type { CallEntry } from "./call-record.js";
import { checkTimeLeft, countAttempt, watchDrain } from "./ceilings.js";
import type { CallHook, HookVerdict, PendingCall } from "./control.js";
import { hidden, NotAllowed, taintedInput, unavailable } from "./refusals.js";
import { review } from "./review.js";
import { type Slots, slotsOf } from "./slots.js";

export interface GatedCall {
  readonly tool: NamedTool;
  readonly args: JsonObject;
  /**
   * `request`: `tool` stands for a source's resources or prompts, and `args` holds the method and its parameters.
   * `own`: a function of mcpsh itself, which no rule hides.
   */
  readonly kind?: "request" | "own";
  /** Names a failed call from which `args` derive, for which this one is refused. */
  readonly failedInput?: string;
  /** The session's, for a function tool. */
  readonly files?: () => Files;
}

/** It throws a `ShellError` (69, 126) that says whether the tool ran, or the budget's `Stop`. */
export async function callTool(
  context: CallContext,
  call: GatedCall,
  budget: Budget,
  entry = context.record.begin(call.tool.name, call.args),
): Promise<ToolResult> {
  const started = now();
  let result: ToolResult | undefined;
  context.observer.began(entry, call.tool.source.name, budget);
  try {
    budget.throwIfStopped();
    countAttempt(context, budget);
    const tool = visibleNow(context, call);
    if (call.failedInput) throw taintedInput(call.failedInput);
    for (const hook of context.settings.hooks) {
      result = await consult(hook, pendingCall(context, tool, call.args), budget);
      if (!result) continue;
      entry.decision = "supplied";
      result = await reviewed(context, tool, call, entry, result, budget);
      // A hook's result has the shape of a tool's, which a request would read as an empty list.
      return call.kind === "request" ? { ...result, isError: true } : result;
    }
    if (context.scope.rules.needsApproval(tool)) {
      entry.decision = "declined";
      await approve(context, tool, pendingCall(context, tool, call.args), budget);
      entry.decision = "approved";
    }
    result = await send(context, call, entry, budget);
    if (context.settings.afterCall) result = await reviewed(context, tool, call, entry, result, budget);
    return result;
  } catch (error) {
    if (error instanceof NotAllowed) entry.decision = error.decision;
    else if (error instanceof Drain) entry.decision = "over_limit";
    throw error;
  } finally {
    context.observer.finished?.(entry);
    if (context.settings.trail) audit(context, { ...entry, arguments: call.args }, result, now() - started);
  }
}

/** For an attempt on a hidden tool. */
export function recordDenial(context: CallContext, tool: NamedTool, budget: Budget): void {
  countAttempt(context, budget);
  audit(context, { tool: tool.name, arguments: undefined, decision: "denied", outcome: "not_run" }, undefined, 0);
}

/** The tool as the catalog has it now. It throws if the tool is gone or hidden. */
function visibleNow({ scope }: CallContext, { tool, kind }: GatedCall): NamedTool {
  if (kind === "own") return tool;
  const view = scope.view();
  const current = kind === "request" ? tool : view.named(tool.name);
  if (current?.source.name !== tool.source.name || current.definition.name !== tool.definition.name) {
    throw new NotAllowed("denied", "this tool is no longer listed", "Run help for the tools.");
  }
  const refusal = view.refusalOf(current);
  if (refusal) throw hidden(current, refusal, scope.rules);
  return current;
}

async function consult(hook: CallHook, call: PendingCall, budget: Budget): Promise<ToolResult | undefined> {
  let verdict: HookVerdict;
  try {
    verdict = await budget.race(Promise.resolve(hook(call, { signal: budget.signal })));
    if (verdict === undefined) return undefined;
    if (typeof verdict !== "object" || !("block" in verdict || Array.isArray(verdict.result?.content))) {
      throw new Error("it must give nothing, { block } or { result: { content } }");
    }
  } catch (error) {
    budget.throwIfStopped();
    throw new NotAllowed("blocked", `blocked, because the hook before the call failed: ${messageOf(error)}`);
  }
  if ("block" in verdict) throw new NotAllowed("blocked", `blocked by a hook: ${verdict.block}`);
  return verdict.result;
}

/** The result as `afterCall` leaves it. */
async function reviewed(
  context: CallContext,
  tool: NamedTool,
  call: GatedCall,
  entry: CallEntry,
  result: ToolResult,
  budget: Budget,
): Promise<ToolResult> {
  const { afterCall } = context.settings;
  if (!afterCall || call.kind === "own") return result;
  try {
    return await review(afterCall, pendingCall(context, tool, call.args), result, call.kind === "request", budget);
  } catch (error) {
    entry.isWithheld = entry.outcome !== "not_run";
    budget.throwIfStopped();
    // The message may quote the very data that the hook was to hide.
    context.settings.warn(`afterCall failed on ${tool.name}: ${messageOf(error)}`);
    const hint = entry.isWithheld ? "The tool ran, so do not repeat it." : "The tool was not called.";
    throw new ShellError("the result is withheld, because the hook after the call failed", { exitCode: 126, hint });
  }
}

async function send(context: CallContext, call: GatedCall, entry: CallEntry, budget: Budget): Promise<ToolResult> {
  const { pool, caller, grants } = context.scope;
  const party = caller?.subject ?? grants;
  const { record } = context;
  let slots: Slots | undefined;
  record.inFlight++;
  try {
    const source = pool.sourceFor(caller?.subject, call.tool.source);
    const ofSource = slotsOf(source);
    const wait = ofSource.take(party, context.settings.maxConcurrentCalls, budget);
    if (wait) await wait;
    slots = ofSource;
    budget.throwIfStopped();
    // The wait for a person or a slot may have outlasted a skill or a tool list.
    visibleNow(context, call);
    checkTimeLeft(context, entry.tool, budget);
    entry.outcome = "unknown";
    const sentAt = now();
    const result = await budget.race(deliver(source, call, new GatedCallOptions(context, entry, call.files, budget)));
    record.slowestMs.set(entry.tool, Math.max(now() - sentAt, record.slowestMs.get(entry.tool) ?? 0));
    entry.outcome = result.isError ? "error" : "ok";
    return result;
  } catch (error) {
    budget.throwIfStopped();
    if (error instanceof NotAllowed || error instanceof Drain) throw error;
    if (error instanceof SourceError && !error.sent) entry.outcome = "not_run";
    throw unavailable(call.tool.source, error);
  } finally {
    slots?.release(party);
    record.inFlight--;
    watchDrain(context, budget);
  }
}

function deliver(source: Source, { tool, args, kind }: GatedCall, options: SourceCallOptions): Promise<ToolResult> {
  if (kind !== "request" || !source.request) return source.call(tool.definition, args, options);
  const { method, ...params } = args;
  return source.request(String(method), params, options).then((answer) => ({ content: [], ...answer }));
}

function pendingCall({ scope }: CallContext, { name, source, definition }: NamedTool, args: JsonObject): PendingCall {
  const { annotations } = definition;
  return structuredClone({ tool: name, source: source.name, arguments: args, annotations, caller: scope.caller });
}

function audit(context: CallContext, entry: CallEntry, result: ToolResult | undefined, durationMs: number): void {
  const { trail, includeArguments } = context.settings;
  trail?.(context.scope.caller, {
    event: "call",
    run_id: context.record.runId,
    tool: entry.tool,
    decision: entry.decision,
    outcome: entry.outcome,
    duration_ms: Math.round(durationMs),
    input_chars: JSON.stringify(entry.arguments)?.length ?? 0,
    output_chars: result ? resultLength(result) : 0,
    ...(includeArguments && entry.arguments && { arguments: entry.arguments }),
  });
}
