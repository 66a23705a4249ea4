import type { Maybe } from "../../bash/runtime/maybe.js";
import type { Callbacks } from "../../tools/policy/control.js";
import type { RunResult } from "../library/types.js";

/** A script from the command line. */
export interface ScriptRequest {
  script: string;
  args: string[];
  scriptName?: string;
  /** Prints what a model would read. */
  isCapped?: boolean;
  /** The first argument names a tool, and its `-file` flags name files of the host. */
  isCall?: boolean;
}

/** The part of a writable stream that a script's output needs. */
export interface OutputStream {
  readonly errored: Error | null;
  write(data: Uint8Array | string, onWritten?: (error?: Error | null) => void): boolean;
}

/** The ways to ask the user, and the signal by which they cancel. */
export interface User extends Callbacks {
  signal?: AbortSignal;
}

/** The process that the user started, which is not always the one that runs the script. */
export interface UserProcess extends User {
  stdout: OutputStream;
  stderr: OutputStream;
  /** The next piece, or nothing at the end. */
  readStdin(): Promise<Buffer | undefined>;
  /** Gives nothing if the host has no such file. */
  readFile(path: string): Promise<Buffer | undefined>;
}

/** What Tab does: it puts `insert` in place of `erase` characters, and lists the choices if there are several. */
export interface TabCompletion {
  erase: number;
  insert: string;
  choices: string[];
}

/** The shell that the command line drives: one in this process, or a resident session. */
export interface CliShell {
  execute(invocation: ScriptRequest, user: UserProcess): Promise<number>;
  /** An entry of the REPL. */
  run(script: string, user: User): Promise<RunResult>;
  /** Takes the script up to the cursor. */
  complete(text: string): Promise<TabCompletion>;
  directory(): Maybe<string>;
}

export type ShellWork = (shell: CliShell) => Promise<number>;

/** Shows one line to the user. */
export type Tell = (line: string) => void;
