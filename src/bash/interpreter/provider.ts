import type { Command } from "../command/command.js";
import type { Budget } from "../runtime/budget.js";
import type { ShellError } from "../runtime/errors.js";
import type { Maybe } from "../runtime/maybe.js";

/** Commands from outside the interpreter: tools, `help`, `search`. Functions, builtins and utilities come first. */
export interface CommandProvider {
  /** It may wait for a source, and may throw a `ShellError`, as for an ambiguous name or a dead source. */
  find(name: string, budget: Budget): Maybe<Command | undefined>;
  /**
   * The line that follows `NAME: command not found`. `shellNames` are the functions, builtins and utilities.
   * `substitute` is the shell's own advice, for a program that it leaves out.
   */
  hintForMissing(name: string, shellNames: readonly string[], substitute?: string): Maybe<string>;
  /** Called for a name that could not be run, because `find` threw or gave nothing. */
  noteMissing(name: string, error: ShellError, isShown: boolean): Maybe<void>;
  /** Called when a process that had made writes is ended by a broken pipe. */
  noteCutShort(): void;
  /** Called when `nohup` or `disown` is used in a run that has no `JobHost`. */
  noteNotKept(name: string): void;
  /** Whether one of these words names a command that may change something outside. */
  mayWrite(words: Iterable<string>): boolean;
}
