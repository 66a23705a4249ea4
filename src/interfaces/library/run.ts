import type { Command } from "../../bash/command/command.js";
import type { CommandProvider } from "../../bash/interpreter/provider.js";
import { Budget } from "../../bash/runtime/budget.js";
import type { ShellError, Stop } from "../../bash/runtime/errors.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import { mayWrite } from "../../tools/catalog/globs.js";
import { type CallContext, type CallObserver, notify, type Preapproval } from "../../tools/policy/call-context.js";
import { type CallEntry, CallRecord } from "../../tools/policy/call-record.js";
import type { Callbacks, Caller } from "../../tools/policy/control.js";
import { PromptQueue } from "../../tools/policy/prompt-queue.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { Engine } from "./engine.js";
import { longTimeoutOf } from "./jobs/time-limits.js";

type Commands = typeof import("./commands/lookup.js");
let commands: Commands | undefined;

/** The gate and the tool commands load when a script first names something that is no utility. */
function loadCommands(): Maybe<Commands> {
  return commands ?? import("./commands/lookup.js").then((loaded) => (commands = loaded));
}

const cutShortNotice = "mcpsh: a stage that makes writes lost its reader, as to head, and was ended before its end.";

/** What a run takes from the request that starts it. */
interface RunTerms {
  readonly timeLeftMs: number;
  readonly maxOutputChars: number;
  readonly callbacks: Callbacks;
  readonly preapproval?: Preapproval | undefined;
  readonly endUser: string | undefined;
  readonly workspaceRevision: number | undefined;
}

/** One running script or direct function: its budget, and the context of its tool calls. */
export class Run implements CommandProvider, CallObserver {
  readonly budget: Budget;
  /** What the answer waits for: the whole run, unless parts of it can outlive the script. */
  readonly script: Budget;
  context: CallContext;
  timeoutAdvice = " To let work go on as a job, the user can set jobTimeoutMs.";
  /** Whose stored workspace it works on. */
  readonly owner: { caller: Caller | undefined; endUser: string | undefined };
  readonly workspaceRevision: number | undefined;
  protected readonly engine: Engine;
  /** How long it may take in all. */
  protected limitMs: number;
  private limitKey = "timeoutMs";
  private wasCutShort = false;

  constructor(engine: Engine, scope: RequestScope, terms: RunTerms) {
    const { timeLeftMs, maxOutputChars, callbacks, endUser } = terms;
    const { limits, policy } = engine.config;
    this.engine = engine;
    this.owner = { caller: scope.caller, endUser };
    this.workspaceRevision = terms.workspaceRevision;
    this.budget = new Budget(timeLeftMs, limits).onBehalfOf(scope.caller?.subject ?? scope.grants);
    this.script = this.budget;
    this.limitMs = engine.config.timeoutMs;
    this.context = {
      scope,
      settings: engine.gate,
      prompts: new PromptQueue(callbacks, policy.askTimeoutMs),
      preapproval: terms.preapproval,
      record: new CallRecord(),
      observer: this,
      maxOutputChars,
      notices: new Set(engine.notices),
      attachments: [],
      endUser,
      piped: new Map(),
    };
    engine.notices.clear();
    engine.running.add(this.budget);
  }

  find(name: string, budget: Budget): Maybe<Command | undefined> {
    return after(loadCommands(), ({ findCommand }) => findCommand(this.context, name, budget));
  }

  hintForMissing(name: string, shellNames: readonly string[], substitute?: string): Maybe<string> {
    return after(loadCommands(), ({ hintForMissing }) =>
      hintForMissing(this.context, name, shellNames, this.budget, substitute),
    );
  }

  noteMissing(name: string, error: ShellError, isShown: boolean): Maybe<void> {
    return after(loadCommands(), ({ noteMissing }) => noteMissing(this.context, name, error, isShown));
  }

  noteCutShort(): void {
    this.wasCutShort = true;
  }

  noteNotKept(name: string): void {
    notify(this.context, `${name} had no effect: nothing outlives its call unless the user sets jobTimeoutMs.`);
  }

  /** A call that begins in time gets all of its source's own `timeoutMs`. */
  began(_entry: CallEntry, source: string, _budget: Budget): void {
    const { config } = this.engine;
    const ownMs = longTimeoutOf(config, source);
    if (ownMs) this.allow(config.timeoutMs + ownMs, `timeoutMs, and that of ${source}`);
  }

  mayWrite(words: Iterable<string>): boolean {
    const view = this.context.scope.view();
    return [...words].some(
      (word) =>
        this.engine.config.commands.some(({ name }) => name === word) ||
        view.spelled(word).some((tool) => !view.refusalOf(tool) && mayWrite(tool.definition)),
    );
  }

  /**
   * The end of the answer: why the run was stopped, and what became of its tool calls, if the output does not tell.
   * `save` keeps the full record, and gives its path. The last argument narrows it to a part of the run.
   */
  async conclusion(
    isOutputCut: boolean,
    save?: (record: string) => string | undefined,
    { stopped, entries } = { stopped: this.budget.stopped, entries: this.context.record.entries },
  ): Promise<string> {
    const { maxOutputChars } = this.context;
    const cause = stopped ? this.stopNotice(stopped) : this.wasCutShort ? cutShortNotice : "";
    if (!entries.some(({ outcome, failure }) => failure || (cause ? outcome !== "not_run" : outcome === "unknown")))
      return cause;
    const { accountOf, needsAccount, recordText } = await import("../../tools/policy/account.js");
    if (!cause && !needsAccount(entries, isOutputCut)) return "";
    const path = save?.(recordText(entries));
    return [cause, accountOf(entries, maxOutputChars / 3, path)].filter(Boolean).join("\n");
  }

  close(): void {
    this.engine.running.delete(this.budget);
    this.budget.close();
  }

  /** Raises the run's time limit. `key` is the setting to name if it then times out. */
  protected allow(limitMs: number, key: string): void {
    if (limitMs <= this.limitMs) return;
    this.budget.extend(limitMs - this.limitMs);
    this.limitMs = limitMs;
    this.limitKey = key;
  }

  protected stopNotice({ kind, message }: Stop): string {
    if (kind === "broken-pipe") return "";
    if (kind === "limit") return `mcpsh: ${message}`;
    if (kind !== "timeout") return `mcpsh: ${kind}${kind === "cancelled" && message !== kind ? `: ${message}` : ""}.`;
    const cause = message === kind ? this.timeoutNotice(this.limitMs) : message;
    return [`mcpsh: ${cause}`, this.budget.delayNote].filter(Boolean).join("\n");
  }

  protected timeoutNotice(afterMs: number): string {
    const { timeoutMs, jobTimeoutMs } = this.engine.config;
    const key = afterMs > timeoutMs ? ` (${this.limitKey})` : "";
    return `timed out after ${afterMs / 1000} s${key}.${jobTimeoutMs === undefined ? this.timeoutAdvice : ""}`;
  }
}
