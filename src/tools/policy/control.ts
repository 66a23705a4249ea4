import type { Answer, Progress, Question, ToolAnnotations, ToolDefinition, ToolResult } from "../protocol/source.js";

export interface Caller {
  subject: string;
  /** Keys of the `scopes` config. */
  scopes?: readonly string[];
}

export type ToolMode = "normal" | "search";

/** Who is asking, and for what part of the catalog. Given with one call, it holds for that call. */
export interface Audience {
  caller?: Caller;
  /** Source names. An empty list means none. A call's list can only narrow its session's. */
  sources?: readonly string[];
  toolMode?: ToolMode;
}

/** A call that is about to be made. Changing it has no effect on the call. */
export interface PendingCall {
  /** The full name, however the script spelled it. */
  tool: string;
  source: string;
  arguments: Record<string, unknown>;
  annotations?: ToolAnnotations;
  caller?: Caller;
}

/** No verdict lets the call go on. */
export type HookVerdict = undefined | { block: string } | { result: ToolResult };

export type CallHook = (call: PendingCall, context: { signal: AbortSignal }) => HookVerdict | Promise<HookVerdict>;

/** A tool under its full name, with the name of its source. */
export type RankedTool = ToolDefinition & { source: string };

/** Gives the tools that suit a query, or their names, best first. */
export type Ranker = (
  query: string,
  tools: RankedTool[],
) => readonly (RankedTool | string)[] | Promise<readonly (RankedTool | string)[]>;

/** For a resource or prompt, the result also has the server's own fields, such as `contents` or `messages`. */
export type ResultHook = (
  call: PendingCall,
  result: ToolResult,
  context: { signal: AbortSignal },
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` must fit.
) => void | { result: ToolResult } | Promise<void | { result: ToolResult }>;

/** What `help` and `search` know of an app's own command. */
export interface CommandSummary {
  name: string;
  /** One line. */
  summary: string;
  /** More for `--help`, such as its usage. */
  help?: string;
}

export type Approval = boolean | "session";

/** The ways to reach the person. Each `signal` aborts when the answer is no longer wanted. */
export interface Callbacks {
  /**
   * Asked about calls that need approval. `true` lets this call run, and `"session"` every call of the tool until
   * the session ends. Anything else declines. Without `offersSession`, the tool must be approved each time.
   */
  onApproval?: (
    call: PendingCall,
    context: { signal: AbortSignal; offersSession: boolean },
  ) => Approval | Promise<Approval>;
  /** A server's own question. Without this, questions are declined. */
  onQuestion?: (question: Question, context: { tool: string; signal: AbortSignal }) => Answer | Promise<Answer>;
  onProgress?: (progress: Progress, context: { tool: string }) => void;
}

export type Decision = "allowed" | "approved" | "supplied" | "denied" | "blocked" | "declined" | "over_limit";

/** `unknown`: the call was sent and no answer came. */
export type CallOutcome = "ok" | "error" | "not_run" | "unknown";

export type Outcome = CallOutcome | "timeout" | "cancelled";

export interface RecordedCall {
  tool: string;
  arguments: Record<string, unknown>;
  outcome: CallOutcome;
}

export interface ListingEvent {
  event: "list";
  tools_listed: number;
  tokens_estimate: number;
  backends_filter: readonly string[] | null;
  tool_mode: string;
}

export interface CallEvent {
  /** `run` is one call of `shell`. The calls made inside it have the same `run_id`. */
  event: "run" | "call";
  run_id: string;
  tool: string;
  decision: Decision;
  outcome: Outcome;
  duration_ms: number;
  input_chars: number;
  output_chars: number;
  exit_code?: number;
  script?: string;
  arguments?: Record<string, unknown>;
}

export interface MissingCapabilityEvent {
  event: "missing_capability";
  run_id: string;
  need: string;
}

export type EventDetails = ListingEvent | CallEvent | MissingCapabilityEvent;

export type AuditEvent = { version: 1; time: string; caller: string | null } & EventDetails;

export type Trail = (caller: Caller | undefined, details: EventDetails) => void;
