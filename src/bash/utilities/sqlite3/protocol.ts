import type { SqliteInvocation } from "./arguments.js";

/** One call of sqlite3, as its worker gets it. */
export interface SqliteTask {
  module: WebAssembly.Module;
  invocation: SqliteInvocation;
  timeZone: string | undefined;
  /** The most bytes in one string or blob. */
  maxValueSize: number;
  /** Where each request is answered: two numbers (`Outcome`, length), then UTF-16 text. */
  reply: SharedArrayBuffer;
}

export const outcomes = { text: 0, nothing: 1, failure: 2 } as const;
export const replyHeaderBytes = 8;
/** Databases go to and from the worker in blocks of at least this many bytes. */
export const blockSize = 128 * 1024;
/** Room for any block. A file is cut into blocks by characters, and a character takes up to three bytes. */
export const maxReplyLength = 3 * (blockSize + 1);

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
  /** Fails unless the database file exists or may be made. */
  attach(path: string, mayCreate: boolean): void;
  /** Takes a new snapshot of a database, unless it has not changed. Gives the sizes of its blocks, as JSON. */
  load(path: string): string | undefined;
  block(path: string, index: number): string;
  setBlock(path: string, index: number, text: string, size: number): void;
  /** Waits to be the database's only writer, and fails if that takes longer. Tells whether the snapshot is out of date. */
  lock(path: string, waitMs: number): "stale" | "current";
  /** With a count, it first saves the snapshot's first so many blocks. */
  unlock(path: string, blockCount?: number): void;
  /** Adds to the content for the next `replace`. */
  stage(text: string): void;
  /** Replaces a file in one step. */
  replace(path: string): void;
  /** Counts bytes against the memory limit; a negative size gives them back. */
  hold(size: number): void;
}

export type SqliteRequest = {
  [Name in keyof Requests]: [name: Name, ...args: Parameters<Requests[Name]>];
}[keyof Requests];

export const stdinHandle = "stdin";
