import type { Budget } from "../../bash/runtime/budget.js";
import type { NamedTool } from "../catalog/names.js";
import type { Attachment, Progress } from "../protocol/source.js";
import type { CallEntry, CallRecord } from "./call-record.js";
import type { CallHook, CommandSummary, Ranker, ResultHook, Trail } from "./control.js";
import type { PromptQueue } from "./prompt-queue.js";
import type { RequestScope } from "./request-scope.js";

const maxAttachments = 20;
/** In base64. An SDK client drops a stdio connection at a message of 10 MiB. */
const maxAttachedChars = 8 * 1024 * 1024;

export interface GateSettings {
  readonly hooks: readonly CallHook[];
  readonly afterCall: ResultHook | undefined;
  readonly rank: Ranker | undefined;
  readonly commands: readonly CommandSummary[];
  readonly trail: Trail | undefined;
  /** Tells the operator. */
  warn(message: string): void;
  readonly includeArguments: boolean;
  readonly timeoutMs: number;
  readonly maxCallsPerRun: number;
  /** For each source, over all sessions. */
  readonly maxConcurrentCalls: number;
}

/** Follows a run's calls, so that it can give them time and tell what it is waiting for. */
export interface CallObserver {
  began(entry: CallEntry, source: string, budget: Budget): void;
  progressed?(entry: CallEntry, progress: Progress): void;
  finished?(entry: CallEntry): void;
}

/** What the user approved before a run began. It holds for that run and its jobs. */
export interface Preapproval {
  covers(tool: NamedTool): boolean;
  /** How to give it, for when no one can be asked. */
  advice(tool: NamedTool): string;
}

/** What a tool call needs from the run that makes it, and where it leaves what the reader must be told. */
export interface CallContext {
  readonly scope: RequestScope;
  readonly settings: GateSettings;
  readonly prompts: PromptQueue;
  readonly preapproval?: Preapproval | undefined;
  readonly record: CallRecord;
  readonly observer: CallObserver;
  /** Help pages and listings fold to fit this. */
  readonly maxOutputChars: number;
  /** Lines for the reader, after the output. */
  readonly notices: Set<string>;
  readonly attachments: Attachment[];
  /** The person on whose behalf the caller acts, if the host names one. */
  readonly endUser: string | undefined;
  /** By tool, its latest result that went to a pipe or file. */
  readonly piped: Map<string, string>;
}

export function notify({ notices }: Pick<CallContext, "notices">, message: string): void {
  notices.add(`mcpsh: ${message}`);
}

export function attach(context: Pick<CallContext, "attachments" | "notices">, attachment: Attachment): void {
  const { attachments } = context;
  const size = attachments.reduce((total, { data }) => total + data.length, attachment.data.length);
  if (attachments.length < maxAttachments && size <= maxAttachedChars) attachments.push(attachment);
  else notify(context, `a call attaches at most ${maxAttachments} files and 6 MB; the others are only saved`);
}
