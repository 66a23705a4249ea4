import type { Command } from "../../bash/command/command.js";
import type { CommandProvider } from "../../bash/interpreter/provider.js";
import { Budget } from "../../bash/runtime/budget.js";
import { Stop } from "../../bash/runtime/errors.js";
import { after, type Maybe } from "../../bash/runtime/maybe.js";
import type { View } from "../../tools/catalog/view.js";
import type { Attachment } from "../../tools/policy/access.js";
import type { Callbacks, Caller } from "../../tools/policy/control.js";
import type { RunAccess, RunScope } from "../../tools/policy/run-access.js";
import type { RequestScope } from "./request-scope.js";
import type { CallOptions } from "./types.js";

const maxAttachments = 20;
/** In base64. An SDK client drops a stdio connection at a message of 10 MiB. */
const maxAttachedChars = 8 * 1024 * 1024;

type Commands = typeof import("./commands.js");
let commands: Commands | undefined;

/** The gate and the tool commands load when a script first names something that is no utility. */
function loadCommands(): Maybe<Commands> {
  return commands ?? import("./commands.js").then((loaded) => (commands = loaded));
}

/** The part of `timeoutMs` that is kept for unwinding and answering, since the caller's own clock is running too. */
export function windDownMs(timeoutMs: number): number {
  return Math.min(1000, timeoutMs / 10);
}

export interface HostOptions extends CallOptions {
  /** How long the call has waited before reaching its session. */
  spentMs?: number;
  /** The part of `maxOutputChars` that the host needs for a line of its own. */
  reservedChars?: number;
  /** One of the people that a caller serves. Each has a stored workspace of their own. */
  endUser?: string;
}

/** One call of `shell` or of a direct function, from its arrival to its answer. */
export class Run implements RunScope, CommandProvider {
  readonly scope: RequestScope;
  readonly budget: Budget;
  readonly caller: Caller | undefined;
  readonly endUser: string | undefined;
  readonly callbacks: Callbacks;
  readonly attachments: Attachment[] = [];
  /** For the reader, after the output. */
  readonly notices = new Set<string>();
  private readonly signal: AbortSignal | undefined;
  private opened: RunAccess | undefined;
  private uuid: string | undefined;

  constructor(scope: RequestScope, { signal, onApproval, onQuestion, onProgress, spentMs = 0, endUser }: HostOptions) {
    const { handlers, timeoutMs, limits, running, closed } = scope.engine;
    if (closed) throw new Error("the shell is closed");
    this.scope = scope;
    this.caller = scope.caller;
    this.endUser = endUser;
    this.callbacks = {
      onApproval: onApproval ?? handlers.onApproval,
      onQuestion: onQuestion ?? handlers.onQuestion,
      onProgress: onProgress ?? handlers.onProgress,
    };
    this.budget = new Budget(timeoutMs - windDownMs(timeoutMs) - spentMs, limits);
    this.signal = signal;
    signal?.addEventListener("abort", this.cancel);
    if (signal?.aborted) this.cancel();
    running.add(this.budget);
  }

  get id(): string {
    this.uuid ??= crypto.randomUUID();
    return this.uuid;
  }

  get session(): object {
    return this.scope.slot;
  }

  access(): Maybe<RunAccess> {
    const { catalog, gate } = this.scope.engine;
    return after(loadCommands(), ({ RunAccess }) => (this.opened ??= new RunAccess(catalog, gate, this)));
  }

  find(name: string, budget: Budget): Maybe<Command | undefined> {
    return after(this.access(), (access) => commands?.findCommand(name, this, access, budget));
  }

  hintForMissing(name: string, shellNames: readonly string[]): Maybe<string> {
    return after(loadCommands(), ({ hintForMissing }) => hintForMissing(name, shellNames, this.scope));
  }

  view(): View {
    return this.scope.view();
  }

  notes(): string[] {
    return this.scope.notes();
  }

  notify(message: string): void {
    this.notices.add(`mcpsh: ${message}`);
  }

  attach(attachment: Attachment): void {
    const size = this.attachments.reduce((total, { data }) => total + data.length, attachment.data.length);
    if (this.attachments.length < maxAttachments && size <= maxAttachedChars) this.attachments.push(attachment);
    else this.notify(`a call attaches at most ${maxAttachments} files and 6 MB; the others are only saved`);
  }

  /** Why the run was stopped, and what became of its tool calls. */
  stopNotice({ kind, message }: Stop): string {
    const seconds = this.scope.engine.timeoutMs / 1000;
    const cause = kind === "timeout" ? `timed out after ${seconds} s.` : kind === "limit" ? message : `${kind}.`;
    return [`mcpsh: ${cause}`, this.opened?.gate.record.summary()].filter(Boolean).join("\n");
  }

  close(): void {
    this.signal?.removeEventListener("abort", this.cancel);
    this.scope.engine.running.delete(this.budget);
    this.budget.close();
  }

  private readonly cancel = (): void => this.budget.stop(new Stop("cancelled"));
}
