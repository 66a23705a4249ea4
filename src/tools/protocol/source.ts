import type { Files } from "./files.js";

export type JsonSchema = Record<string, unknown>;

export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** A tool as MCP lists it. Fields that are not named here pass through. */
export interface ToolDefinition {
  name: string;
  title?: string;
  description?: string;
  inputSchema: JsonSchema;
  outputSchema?: JsonSchema;
  annotations?: ToolAnnotations;
  [field: string]: unknown;
}

/** Text, an image, audio, a resource, a link, or a type that MCP has yet to name. */
export interface ContentBlock {
  type: string;
  [field: string]: unknown;
}

export interface ToolResult {
  content: ContentBlock[];
  structuredContent?: unknown;
  isError?: boolean;
  [field: string]: unknown;
}

/** An image, audio or binary resource from a result. It is a virtual file and goes to the model too. */
export interface Attachment {
  type: "image" | "audio" | "resource";
  path: string;
  mimeType: string;
  /** Base64. */
  data: string;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** The parameters of MCP's `elicitation/create`. */
export interface Question {
  message: string;
  requestedSchema?: JsonSchema;
  [field: string]: unknown;
}

export interface Answer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, string | number | boolean | string[]>;
}

export interface SourceCallOptions {
  /** The only deadline: it aborts when the run stops, and the source then cancels the call. */
  readonly signal: AbortSignal;
  /** The same news as `signal`, for a quick call: making a signal takes a tenth of our time for one. */
  readonly stop?: { readonly stopped: unknown; onStop(listener: () => void): () => void };
  /** The time until it does, for deciding whether a wait that a server asks for is worth it. */
  remainingMs?: () => number;
  onProgress?: (progress: Progress) => void;
  /** Puts a server's question to the person. Without it, questions are declined. */
  onQuestion?: (question: Question) => Promise<Answer>;
  /** For what the caller must know beside the result, such as that the server restarted and lost its state. */
  onNotice?: (message: string) => void;
  /** Who is calling. It is never sent. */
  subject?: string;
  /** For function tools. Like the subject, they are never sent. */
  caller?: { subject: string; scopes?: readonly string[] };
  files?: () => Files;
  /** The same object for all calls of one session. */
  session?: object;
  /** Sent as the request's `_meta`. */
  meta?: Record<string, unknown>;
}

export type SourceStatus =
  /** `idle`: the tools are known, and the server starts at its first call. */
  { state: "starting" | "idle" | "ready" } | { state: "failed"; cause: string; fix?: string };

/** What a server lists beside its tools, by the field of the answer that holds the entries. */
export type ListKind = "prompts" | "resources" | "resourceTemplates";

/** Where tools come from: an MCP server, or plain functions. */
export interface Source {
  readonly name: string;
  readonly description?: string;
  /** Whether its tools are named `mcp_<source>_<tool>` or as given. */
  readonly prefixTools: boolean;
  /** Whether integers above 2^53 in the arguments reach the tool exactly. */
  readonly takesLongIntegers?: boolean;
  readonly status: SourceStatus;
  /** Empty until listed. A new list is a new array. */
  readonly tools: readonly ToolDefinition[];
  /** The server's own instructions. */
  readonly instructions?: string;
  /** The server's own title, if it has one. */
  readonly title?: string;
  /** What the server declared in its handshake. Like the title, it is known once the tools are. */
  readonly capabilities?: Record<string, unknown>;
  /** Whether the list has outlived its time, so that `listed` would renew it. */
  readonly isStale?: boolean;
  /** Settles once the tools are known or the source has failed. It never rejects. */
  listed(): Promise<void>;
  /** Throws `SourceError` if the source gave no answer. An error that the server answered with is a result. */
  call(tool: ToolDefinition, args: Record<string, unknown>, options: SourceCallOptions): Promise<ToolResult>;
  /** Any other MCP request, for resources and prompts. */
  request?(
    method: string,
    params: Record<string, unknown>,
    options: SourceCallOptions,
  ): Promise<Record<string, unknown>>;
  /**
   * Every page of a list: from the cache while the server is not running, else from the server.
   * It is empty if the server does not declare it. Throws `SourceError` if it cannot be had.
   */
  list?(kind: ListKind, signal: AbortSignal): Promise<Record<string, unknown>[]>;
  /** Calls the listener when such a list changes, and returns the function that removes it. */
  onListChange?(listener: (kind: ListKind) => void): () => void;
  /** Calls the listener when `tools` or `status` changes, and returns the function that removes it. */
  onChange(listener: () => void): () => void;
  close(): Promise<void>;
}

export class SourceError extends Error {
  /** Whether the request left us, so that it may have run. */
  readonly sent: boolean;
  readonly fix: string | undefined;

  constructor(message: string, { sent, fix }: { sent: boolean; fix?: string }) {
    super(message);
    this.sent = sent;
    this.fix = fix;
  }
}
