import type { Command } from "../../bash/command/command.js";
import type { CommandProvider } from "../../bash/interpreter/provider.js";
import { Budget } from "../../bash/runtime/budget.js";
import type { ShellError, Stop } from "../../bash/runtime/errors.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import type { CallContext } from "../../tools/policy/call-context.js";
import { CallRecord } from "../../tools/policy/call-record.js";
import type { Callbacks, Caller } from "../../tools/policy/control.js";
import { PromptQueue } from "../../tools/policy/prompt-queue.js";
import type { RequestScope } from "../../tools/policy/request-scope.js";
import type { Engine } from "./engine.js";

type Commands = typeof import("./commands.js");
let commands: Commands | undefined;

/** The gate and the tool commands load when a script first names something that is no utility. */
function loadCommands(): Maybe<Commands> {
  return commands ?? import("./commands.js").then((loaded) => (commands = loaded));
}

const cutShortNotice = "mcpsh: a stage that makes writes lost its reader, as to head, and was ended before its end.";

/** What a run takes from the request that starts it. */
interface RunTerms {
  readonly timeLeftMs: number;
  readonly maxOutputChars: number;
  readonly callbacks: Callbacks;
  readonly endUser: string | undefined;
  readonly workspaceRevision: number | undefined;
}

/** One running script or direct function: its budget, and the context of its tool calls. */
export class Run implements CommandProvider {
  readonly budget: Budget;
  readonly context: CallContext;
  /** Whose stored workspace it works on. */
  readonly owner: { caller: Caller | undefined; endUser: string | undefined };
  readonly workspaceRevision: number | undefined;
  private readonly engine: Engine;
  private wasCutShort = false;

  constructor(engine: Engine, scope: RequestScope, terms: RunTerms) {
    const { timeLeftMs, maxOutputChars, callbacks, endUser } = terms;
    const { limits, policy } = engine.config;
    this.engine = engine;
    this.owner = { caller: scope.caller, endUser };
    this.workspaceRevision = terms.workspaceRevision;
    this.budget = new Budget(timeLeftMs, limits).onBehalfOf(scope.caller?.subject ?? scope.grants);
    this.context = {
      scope,
      settings: engine.gate,
      prompts: new PromptQueue(callbacks, policy.askTimeoutMs),
      record: new CallRecord(),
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

  mayWrite(words: Iterable<string>): boolean {
    const view = this.context.scope.view();
    return [...words].some(
      (word) =>
        this.engine.config.commands.some(({ name }) => name === word) ||
        view.spelled(word).some((tool) => !view.refusalOf(tool) && tool.definition.annotations?.readOnlyHint !== true),
    );
  }

  /**
   * The end of the answer: why the run was stopped, and what became of its tool calls, if the output does not tell.
   * `save` keeps the full record, and gives its path.
   */
  async conclusion(isOutputCut: boolean, save?: (record: string) => string | undefined): Promise<string> {
    const { record, maxOutputChars } = this.context;
    const { stopped } = this.budget;
    const cause = stopped ? this.stopNotice(stopped) : this.wasCutShort ? cutShortNotice : "";
    if (
      !record.entries.some(({ outcome, failure }) => failure || (cause ? outcome !== "not_run" : outcome === "unknown"))
    )
      return cause;
    const { accountOf, needsAccount, recordText } = await import("../../tools/policy/account.js");
    if (!cause && !needsAccount(record.entries, isOutputCut)) return "";
    const path = save?.(recordText(record.entries));
    return [cause, accountOf(record.entries, maxOutputChars / 3, path)].filter(Boolean).join("\n");
  }

  close(): void {
    this.engine.running.delete(this.budget);
    this.budget.close();
  }

  private stopNotice({ kind, message }: Stop): string {
    if (kind === "broken-pipe") return "";
    const seconds = this.engine.config.timeoutMs / 1000;
    const cause = kind === "timeout" ? `timed out after ${seconds} s.` : kind === "limit" ? message : `${kind}.`;
    return [`mcpsh: ${cause}`, kind === "timeout" && this.budget.delayNote].filter(Boolean).join("\n");
  }
}
