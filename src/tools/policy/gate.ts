import pLimit, { type LimitFunction } from "p-limit";
import type { Budget } from "../../bash/runtime/budget.js";
import { messageOf, ShellError, Stop } from "../../bash/runtime/errors.js";
import { now } from "../../bash/runtime/scheduler.js";
import type { NamedTool } from "../catalog/names.js";
import type { Rules } from "../catalog/rules.js";
import { type CallOptions, type Source, SourceError, type ToolResult } from "../protocol/source.js";
import { CallRecord } from "./call-record.js";
import type { Callbacks, Caller, CallHook, Decision, HookVerdict, Outcome, PendingCall, Trail } from "./control.js";
import { PromptQueue } from "./prompt-queue.js";

export interface GateSettings {
  readonly rules: Rules;
  readonly hooks: readonly CallHook[];
  readonly trail: Trail | undefined;
  readonly includeArguments?: boolean;
  readonly askTimeoutMs?: number;
  readonly maxCallsPerRun?: number;
  /** For each source, over all sessions. */
  readonly maxConcurrentCalls?: number;
}

/** The run that a gate serves. */
export interface Visitor {
  readonly id: string;
  readonly caller: Caller | undefined;
  /** The same object for all runs of one session. */
  readonly session: object;
  readonly callbacks: Callbacks;
  /** Tells the reader something beside the result. */
  notify(message: string): void;
}

export interface Passage {
  readonly tool: NamedTool;
  readonly args: Record<string, unknown>;
  readonly budget: Budget;
  /** Throws a `NotAllowed` if the tool is hidden now. */
  check(): void;
  /** `source` is the tool's, or the caller's own connection to it. */
  send(source: Source, options: CallOptions): Promise<ToolResult>;
}

export class NotAllowed extends ShellError {
  readonly decision: Decision;

  constructor(decision: Decision, message: string, advice = "") {
    super(message, { exitCode: 126, hint: `The tool was not called. ${advice}`.trim() });
    this.decision = decision;
  }
}

interface Verdict {
  decision: Decision;
  outcome: Outcome;
  result?: ToolResult;
}

const slots = new WeakMap<Source, LimitFunction>();

/** Every call of one run passes here: visibility, the ceiling, hooks, approval, a free slot, and the audit trail. */
export class Gate {
  readonly record = new CallRecord();
  private readonly settings: GateSettings;
  private readonly visitor: Visitor;
  private person: PromptQueue | undefined;
  private calls = 0;

  constructor(settings: GateSettings, visitor: Visitor) {
    this.settings = settings;
    this.visitor = visitor;
  }

  async pass(passage: Passage): Promise<ToolResult> {
    const started = now();
    const verdict: Verdict = { decision: "allowed", outcome: "not_run" };
    try {
      verdict.result = await this.admit(passage, verdict);
      return verdict.result;
    } catch (error) {
      if (error instanceof NotAllowed) verdict.decision = error.decision;
      throw error;
    } finally {
      this.audit(passage.tool.name, passage.args, verdict, now() - started);
    }
  }

  /** For an attempt on a hidden tool, which ends before it has arguments. */
  auditDenial(tool: NamedTool, budget: Budget): void {
    this.count(budget);
    this.audit(tool.name, undefined, { decision: "denied", outcome: "not_run" }, 0);
  }

  /** Stops the run past its ceiling. Refused attempts count too, or a loop of them could flood the audit trail. */
  count(budget: Budget): void {
    const { maxCallsPerRun = 1000 } = this.settings;
    if (++this.calls <= maxCallsPerRun) return;
    const advice = "Look for a runaway loop, or do the rest in another call.";
    const stop = new Stop("limit", `too many tool calls (policy.maxCallsPerRun is ${maxCallsPerRun}). ${advice}`);
    budget.root.stop(stop);
    throw stop;
  }

  private async admit(passage: Passage, verdict: Verdict): Promise<ToolResult> {
    const { tool, budget } = passage;
    const { rules, hooks, maxConcurrentCalls = 16 } = this.settings;
    budget.throwIfStopped();
    verdict.decision = "over_limit";
    this.count(budget);
    verdict.decision = "allowed";
    passage.check();
    for (const hook of hooks) {
      const supplied = await this.consult(hook, passage);
      if (!supplied) continue;
      verdict.decision = "supplied";
      return supplied;
    }
    if (rules.needsApproval(tool)) {
      verdict.decision = "declined";
      await this.approve(passage);
      verdict.decision = "approved";
    }
    const { caller } = this.visitor;
    const source = (caller && tool.source.forCaller?.(caller.subject)) ?? tool.source;
    const inSlot = slots.get(source) ?? pLimit(maxConcurrentCalls);
    slots.set(source, inSlot);
    return budget.race(inSlot(() => this.send(source, passage, verdict)));
  }

  private async consult(hook: CallHook, passage: Passage): Promise<ToolResult | undefined> {
    const { budget } = passage;
    let verdict: HookVerdict;
    try {
      verdict = await budget.race(Promise.resolve(hook(this.pending(passage), { signal: budget.signal })));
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

  private async approve(passage: Passage): Promise<void> {
    const { onApproval } = this.visitor.callbacks;
    const { budget } = passage;
    if (!onApproval) {
      const advice = "Tell the user; another try will not help.";
      throw new NotAllowed("declined", "needs a person's approval, and no one can be asked here", advice);
    }
    let answer: boolean;
    try {
      answer = await this.ask((signal) => onApproval(this.pending(passage), { signal }), budget);
    } catch (error) {
      budget.throwIfStopped();
      throw new NotAllowed("declined", `not approved: ${messageOf(error)}`);
    }
    if (answer !== true) throw new NotAllowed("declined", "the user declined this call", "Do not try it another way.");
  }

  private async send(source: Source, passage: Passage, verdict: Verdict): Promise<ToolResult> {
    const { tool, args, budget } = passage;
    budget.throwIfStopped();
    // The wait for a person or a slot may have outlasted a skill or a tool list.
    passage.check();
    const call = this.record.sent(tool.name, args);
    verdict.outcome = "unknown";
    try {
      const result = await budget.race(passage.send(source, this.optionsFor(passage)));
      this.record.finish(call, result.isError === true);
      verdict.outcome = result.isError ? "error" : "ok";
      return result;
    } catch (error) {
      budget.throwIfStopped();
      if (error instanceof SourceError && !error.sent) {
        this.record.withdraw(call);
        verdict.outcome = "not_run";
      }
      throw unavailable(tool.source, error);
    }
  }

  private optionsFor({ tool: { name: tool }, budget }: Passage): CallOptions {
    const { onProgress, onQuestion } = this.visitor.callbacks;
    return {
      signal: budget.signal,
      subject: this.visitor.caller?.subject,
      session: this.visitor.session,
      onNotice: (message) => this.visitor.notify(message),
      onProgress: onProgress && ((progress) => onProgress(progress, { tool })),
      onQuestion:
        onQuestion &&
        ((question) =>
          this.ask((signal) => onQuestion(question, { tool, signal }), budget).catch(() => ({ action: "cancel" }))),
    };
  }

  private ask: PromptQueue["ask"] = (put, budget) => {
    this.person ??= new PromptQueue(this.settings.askTimeoutMs ?? 300_000);
    return this.person.ask(put, budget);
  };

  private pending({ tool: { name, source, definition }, args }: Passage): PendingCall {
    const { caller } = this.visitor;
    return structuredClone({
      tool: name,
      source: source.name,
      arguments: args,
      annotations: definition.annotations,
      caller,
    });
  }

  private audit(tool: string, args: Passage["args"] | undefined, verdict: Verdict, durationMs: number): void {
    const { trail, includeArguments } = this.settings;
    trail?.(this.visitor.caller, {
      event: "call",
      run_id: this.visitor.id,
      tool,
      decision: verdict.decision,
      outcome: verdict.outcome,
      duration_ms: Math.round(durationMs),
      input_chars: JSON.stringify(args)?.length ?? 0,
      output_chars: JSON.stringify(verdict.result)?.length ?? 0,
      ...(includeArguments && args && { arguments: args }),
    });
  }
}

export function unavailable(source: Source, error: unknown): ShellError {
  const { sent = true, fix = "" } = error instanceof SourceError ? error : {};
  const outcome = sent ? "The call may have run, so check before repeating it." : "The tool was not called.";
  return new ShellError(`${source.name} ${sent ? "gave no result" : "is unavailable"}: ${messageOf(error)}`, {
    exitCode: 69,
    hint: `${outcome} ${fix}`.trim(),
  });
}
