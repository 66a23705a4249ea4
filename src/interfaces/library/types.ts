/// <reference lib="esnext.disposable" preserve="true" />

import type { Limits } from "../../bash/runtime/limits.js";
import type {
  Audience,
  AuditEvent,
  Callbacks,
  Caller,
  CallHook,
  CommandSummary,
  Ranker,
  RecordedCall,
  ResultHook,
  ToolMode,
} from "../../tools/policy/control.js";
import type { FileInfo, Files } from "../../tools/protocol/files.js";
import type { Skill } from "../../tools/protocol/skill.js";
import type { Attachment, ToolDefinition, ToolResult } from "../../tools/protocol/source.js";
import type { FunctionTool } from "../../tools/sources/function-source.js";
import type { ConnectedClient, ServerConfig } from "../../tools/sources/server-config.js";

export type { FileInfo, Files };

/** Bytes that are not UTF-8 become U+FFFD in text. Iterating gives runs of whole lines, as they arrive. */
export interface CommandInput extends AsyncIterable<string> {
  text(): Promise<string>;
  bytes(): Promise<Uint8Array>;
}

export interface CommandContext {
  args: string[];
  stdin: CommandInput;
  files: Files;
  /** The script's exported variables. */
  env: Record<string, string>;
  caller: Caller | undefined;
  /** Aborts when the command is stopped. The shell goes on whether or not the command heeds it. */
  signal: AbortSignal;
}

export type CommandOutput =
  | string
  | Uint8Array
  | AsyncIterable<string | Uint8Array>
  | { stdout?: string | Uint8Array; stderr?: string | Uint8Array; exitCode?: number };

/** A utility of the app's own. It is no tool: policy, hooks and the audit trail do not see it. */
export interface AppCommand extends CommandSummary {
  /** A throw prints its message and exits with 1. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` must fit.
  run(context: CommandContext): CommandOutput | void | Promise<CommandOutput | void>;
}

export interface Policy {
  /** Globs of full names. `@destructive` stands for every tool that may destroy something. */
  deny?: readonly string[];
  /** Globs of the tools that need a person's approval for each call. */
  ask?: readonly string[];
  /** Exceptions to `ask`. The more specific pattern wins, and a tie asks. */
  allow?: readonly string[];
  /** Admits only tools that declare `readOnlyHint`. */
  readOnly?: boolean;
  /** How long a person may take to answer. Five minutes by default. */
  askTimeoutMs?: number;
  /** 1,000 by default. */
  maxCallsPerRun?: number;
  /** For each source; further calls wait. 16 by default. */
  maxConcurrentCalls?: number;
  webhook?: { url: string; headers?: Record<string, string>; timeoutMs?: number };
}

/** The options that only code can give. */
export interface Handlers extends Callbacks {
  /** Runs before each tool call, and may block it or supply its result. If it throws, the call is blocked. */
  beforeCall?: CallHook;
  /** Sees each result before a script or model does, and may replace it. If it throws, the result is withheld. */
  afterCall?: ResultHook;
  /** Orders the visible tools for `search` and `find_tools`, in place of the ranking by words. */
  rank?: Ranker;
  onAudit?: (event: AuditEvent) => void;
  /** For the operator, as when a pattern matches no tool. By default it is a process warning. */
  onWarning?: (message: string) => void;
}

export interface ShellOptions extends Handlers {
  mcpServers?: Record<string, ServerConfig | ConnectedClient>;
  tools?: readonly FunctionTool[];
  /** The files that each new session starts with. */
  files?: Record<string, string | Uint8Array>;
  /** Exported variables for scripts. A snapshot or store never holds them. */
  env?: Record<string, string>;
  /** Host folders that scripts see, each at its own path or `at` another. They are read-only by default. */
  mounts?: readonly { path: string; at?: string; writable?: boolean }[];
  commands?: readonly AppCommand[];
  bashOptions?: {
    toolList?: readonly string[];
    toolExclusionMode?: "WhiteList" | "BlackList";
    allowDataPersistence?: boolean;
  };
  timeoutMs?: number;
  /** Lets work go on this long as a job of its session. Without it, nothing outlives its call. */
  jobTimeoutMs?: number;
  maxOutputChars?: number;
  /** Gives `shell` the argument `maxChars`, with which a call may raise its cap up to this. */
  maxRequestedOutputChars?: number;
  limits?: Partial<Limits>;
  /** What the running scripts of the whole process may hold. */
  maxMemoryMb?: number;
  policy?: Policy;
  /** A string is the path of a JSON Lines file, of a folder with a `SKILL.md`, or of a folder of such folders. */
  skills?: readonly (Skill | string)[];
  hideToolsWithoutSkill?: boolean;
  alwaysVisibleTools?: readonly string[];
  toolMode?: ToolMode;
  /** The tool globs that each scope grants. Once set, a caller has only what its scopes grant. */
  scopes?: Record<string, readonly string[]>;
  /** Where `allowDataPersistence` keeps workspaces: a folder, or a `postgres://` URL. */
  store?: string;
  audit?: { file?: string; includeScripts?: boolean; includeArguments?: boolean };
}

/** A session as JSON. Only the version is meant to be read. */
export interface SessionState {
  readonly version: number;
}

export interface SessionOptions extends Audience {
  files?: Record<string, string | Uint8Array>;
  /** Added to the shell's. */
  env?: Record<string, string>;
  /** From `snapshot()`, to go on where that session was. */
  state?: SessionState;
}

export interface CallOptions extends Audience, Callbacks {
  signal?: AbortSignal;
}

export interface RunOptions extends CallOptions {
  stdin?: string | Uint8Array;
  /** The cap of this run's `text`, up to `maxRequestedOutputChars`. Without that option it has no effect. */
  maxChars?: number;
}

export interface RunResult {
  /** What the model reads: stdout and stderr in the order written, then `[exit N]`, within `maxOutputChars`. */
  text: string;
  stdout: string;
  stderr: string;
  exitCode: number;
  timedOut: boolean;
  /** Set if the script, or the job that it waited for, goes on. `exitCode` is then 148, and `wait` gives the real one. */
  stillRunning?: true;
  /** Whether `text` was cut. */
  truncated: boolean;
  attachments: Attachment[];
  /** Every tool call that the script attempted, in the order begun. */
  calls: RecordedCall[];
}

/** Variables, functions, files and active skills. Its scripts run one at a time, in order. */
export interface Session {
  readonly files: Files;
  /** The functions to give a model: `shell`, then any others. */
  definitions(audience?: Audience): Promise<ToolDefinition[]>;
  /** The instructions of the servers that have `allowClientInstructions`, for a system prompt. */
  instructions(audience?: Audience): Promise<string>;
  run(script: string, options?: RunOptions): Promise<RunResult>;
  /** Answers a model's call to any of the definitions. A failure is a result with `isError`. */
  call(name: string, args?: Record<string, unknown>, options?: CallOptions): Promise<ToolResult>;
  /** Calls the listener when the definitions differ from those last given. Returns the function that removes it. */
  onDefinitionsChange(listener: () => void): () => void;
  snapshot(): SessionState;
  /** Cancels its jobs. A session without jobs needs no closing. */
  close(): Promise<void>;
}

/** A first session, and the connections that all sessions share. */
export interface Shell extends Session, AsyncDisposable {
  session(options?: SessionOptions): Session;
  /** Cancels what is running and ends every source. */
  close(): Promise<void>;
}
