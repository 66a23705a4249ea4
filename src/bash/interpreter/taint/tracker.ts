import { affecting, type Failure, joined, type Taint, type Taints, whole } from "../../io/taint.js";
import { always, type Maybe } from "../../runtime/maybe.js";
import type { CallFrame, ShellProcess } from "../shell.js";

/**
 * Tracks, for one process, which failed calls the current command derives from and which caused `$?`. It is
 * created at the process's first failure, so that other scripts pay only for a check.
 */
export class TaintTracker {
  /** Taints of every command, as when the script's own text is tainted. */
  inherited: Taints = [];
  /** Taints of `$1` and the rest. */
  positional: Taints = [];
  /** Taints of the words that have been expanded. Each spares the fields of the other words. */
  words: Taints = [];
  /** Taints met since the last word ended. */
  pending: Taints = [];
  /** The failures of the command that is running or has just ended. */
  causes: readonly Failure[] = [];
  /** The failures of the command before, which `$?` reports. */
  private previous: readonly Failure[] = [];
  private latest: { causes: readonly Failure[]; call: CallFrame | undefined } | undefined;
  private readonly attempts = new Map<object, readonly Failure[]>();
  private readonly sh: ShellProcess;

  constructor(sh: ShellProcess, parent?: TaintTracker) {
    this.sh = sh;
    if (!parent) return;
    this.inherited = parent.inherited;
    this.positional = parent.positional;
  }

  /** Everything that the command derives from so far. */
  get all(): Taints {
    return [...this.inherited, ...this.words, ...this.pending];
  }

  beginCommand(): void {
    if (this.causes.length > 0) this.latest = { causes: this.causes, call: this.sh.call };
    this.previous = this.causes;
    this.causes = [];
    this.forgetValues();
  }

  /** Starts a new value. `words` are the taints of the list that it is taken from, as in a `for` loop. */
  forgetValues(words: Taints = []): void {
    this.words = words;
    this.pending = [];
  }

  absorb(taints: Taints): void {
    this.pending = joined(this.pending, taints);
  }

  takePending(): Taints {
    const { pending } = this;
    this.pending = [];
    return pending;
  }

  /** Attaches the pending taints to the word that has just given `fields`, from `start` on. */
  endWord(fields: readonly string[], start: number): void {
    if (this.pending.length === 0) return;
    const given = fields.slice(start);
    // The second form is the value in `local name=value`.
    const own = new Set(["", ...given, ...given.map((field) => field.slice(field.indexOf("=") + 1))]);
    const tied = ({ failure, spares }: Taint): Taint => ({
      failure,
      spares: (piece) => !own.has(piece) || (given.length > 1 && spares?.(piece) === true),
    });
    this.words = joined(this.words, this.takePending().map(tied));
  }

  /** Makes every word's taints apply to the whole command, which may combine its arguments in any way. */
  mergeWords(): void {
    this.pending = whole([...this.words, ...this.pending]);
    this.words = [];
  }

  /** The taints of a value that the command is assigning. */
  ofValue(value: string): Taints {
    return [...this.inherited, ...affecting(this.words, value), ...this.pending];
  }

  addCauses(failures: readonly Failure[]): void {
    this.causes = [...this.causes.slice(-1000), ...failures];
  }

  /**
   * The script has tested a status that is not 0. `|| true` is usually meant for a `grep` at the end of a
   * pipeline, so it does not handle a call earlier in the pipeline.
   */
  handle(isOrTrue = false): void {
    for (const failure of this.causes) failure.isHandled ||= !(isOrTrue && failure.isMasked);
  }

  /** For `COMMAND && break` at `place`: a success makes up for the failed attempts before it. */
  noteAttempt(place: object, status: number): void {
    const earlier = this.attempts.get(place) ?? [];
    this.attempts.set(place, status === 0 ? [] : [...earlier.slice(-100), ...this.causes]);
    if (status === 0) for (const failure of earlier) failure.isHandled = true;
  }

  /** The script has read `$?` or `PIPESTATUS`. */
  handlePrevious(): void {
    for (const failure of this.previous) failure.isHandled = true;
  }

  /** Called for `echo` and `printf`, since printing `$?` does not handle a failure. */
  forgetPrevious(): void {
    this.previous = [];
  }

  /** `get || return 1` passes the failure on to the caller, who has yet to handle it. */
  passOn(kind: "return" | "exit"): void {
    let call = this.latest?.call;
    while (call && call !== this.sh.call) call = call.caller;
    if (!this.latest || (kind === "return" && !call)) return;
    this.causes = this.latest.causes;
    for (const failure of this.causes) failure.isHandled = false;
  }
}

export function trackerOf(sh: ShellProcess): TaintTracker {
  sh.tracker ??= new TaintTracker(sh);
  return sh.tracker;
}

/** Notes that a status is being tested, and gives it back. */
export function noteTest(sh: ShellProcess, status: number): number {
  if (status !== 0) sh.tracker?.handle();
  return status;
}

/** Makes the failures of a child that has ended the causes of its parent's status. */
export function inheritCauses(parent: ShellProcess, causes: readonly Failure[] | undefined): void {
  if (causes?.length) trackerOf(parent).addCauses(causes);
}

/** Runs code that inherits the current command's taints, as the text of `eval` does. */
export function asDerived(sh: ShellProcess, work: () => Maybe<number>): Maybe<number> {
  const { tracker } = sh;
  if (!tracker) return work();
  const { inherited } = tracker;
  tracker.inherited = whole(tracker.all);
  return always(work, () => (tracker.inherited = inherited));
}

/** A new process derives from what started it. */
export function deriveFrom(child: ShellProcess, taints: Taints | undefined): void {
  if (taints) trackerOf(child).inherited = whole(taints);
}
