import type { Invocation } from "./arguments.js";

/** One call of sqlite3, as its worker gets it. */
export interface Task {
  module: WebAssembly.Module;
  invocation: Invocation;
  timeZone: string | undefined;
  /** The most bytes in one string or blob. */
  maxValueSize: number;
  /** Where each request is answered: two numbers (`Outcome`, length), then UTF-16 text. */
  reply: SharedArrayBuffer;
}

export const outcomes = { text: 0, nothing: 1, failure: 2 } as const;
export const replyHeaderBytes = 8;
export const maxReplyLength = 256 * 1024;

/** All that the worker can do outside itself. Paths are virtual. A request fails with a `ShellError`. */
export interface Requests {
  print(text: string): void;
  printError(text: string): void;
  /** Sends later output to a file, or back to stdout. */
  redirect(path: string | undefined): void;
  /** Gives a handle for `read`. */
  open(path: string): string;
  /** Runs a script and gives a handle to read its output. */
  capture(script: string): string;
  /** The next piece, or nothing at the end. */
  read(handle: string): string | undefined;
  /** Gives the exit code. */
  shell(script: string): string;
  realPath(path: string): string;
  /** Changes whenever the file does. Nothing, if there is no such file. */
  version(path: string): string | undefined;
  create(path: string): void;
  /** Waits to be the file's only writer, and fails if that takes longer. */
  lock(path: string, waitMs: number): void;
  unlock(path: string): void;
  /** Adds to the content for the next `replace`. */
  stage(text: string): void;
  /** Replaces a file in one step, unless it is no longer at `version`. Gives its new version. */
  replace(path: string, version?: string): string | undefined;
  /** Counts bytes against the memory limit; a negative size gives them back. */
  hold(size: number): void;
}

export type Request = { [Name in keyof Requests]: [name: Name, ...args: Parameters<Requests[Name]>] }[keyof Requests];

export const stdinHandle = "stdin";
