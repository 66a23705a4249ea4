import type { Approval, PendingCall } from "../../../tools/policy/control.js";
import type { Answer, Progress, Question } from "../../../tools/protocol/source.js";
import type { RunResult } from "../../library/types.js";
import type { ResidentControl } from "../../resident/records.js";
import type { ScriptRequest, TabCompletion } from "../cli-shell.js";
import type { Suggestions } from "../completion/tool-names.js";
import type { ShellChoice } from "../flags.js";

/** All that a run's config depends on. */
export interface RunOrigin {
  choice: ShellChoice;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface RunRequest extends RunOrigin {
  /** Whether the run has a terminal. */
  canAsk: boolean;
}

export interface SessionSummary {
  idleMs: number;
  running: number;
  servers: string[];
  cwd: string;
}

/** What a run may ask of its session's process. */
export interface HostMethods extends ResidentControl {
  execute(request: RunRequest & { invocation: ScriptRequest }, signal: AbortSignal): Promise<number>;
  run(request: RunRequest & { script: string }, signal: AbortSignal): Promise<RunResult>;
  directory(request: RunOrigin, signal: AbortSignal): Promise<string>;
  complete(text: string): Promise<TabCompletion>;
  suggest(request: { words: string[]; word: string }): Promise<Suggestions | undefined>;
  summary(params: undefined): SessionSummary;
  /** The stream's reader has gone. */
  broken(stream: "stdout" | "stderr"): void;
}

/** What the session's process may ask of a run. */
export interface RunMethods {
  stdout(data: Uint8Array | string): void;
  stderr(data: Uint8Array | string): void;
  tell(line: string): void;
  readStdin(params: undefined): Promise<Buffer | undefined>;
  readFile(path: string): Promise<Buffer | undefined>;
  approve(request: { call: PendingCall; offersSession: boolean }, signal: AbortSignal): Promise<Approval | undefined>;
  ask(request: { question: Question; tool: string }, signal: AbortSignal): Promise<Answer | undefined>;
  progress(report: { progress: Progress; tool: string }): void;
}
