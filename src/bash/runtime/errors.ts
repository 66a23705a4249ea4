interface ErrorDetails {
  exitCode?: number;
  /** A second line: whether anything happened, and what to type next. */
  hint?: string;
}

/** Fails one command. The shell prints `name: message`, then the hint, and goes on. */
export class ShellError extends Error {
  readonly exitCode: number;
  readonly hint: string | undefined;

  constructor(message: string, { exitCode = 1, hint }: ErrorDetails = {}) {
    super(message);
    this.exitCode = exitCode;
    this.hint = hint;
  }

  /** The lines to print on stderr for the command `name`. */
  report(name: string): string {
    return `${name}: ${this.message}\n${this.hint ? `${this.hint}\n` : ""}`;
  }
}

export class UsageError extends ShellError {
  constructor(message: string, details: ErrorDetails = {}) {
    super(message, { exitCode: 2, ...details });
  }
}

type StopKind = "timeout" | "cancelled" | "limit" | "killed" | "broken-pipe";

export const stopExitCodes: Record<StopKind, number> = {
  timeout: 124,
  limit: 125,
  cancelled: 130,
  "broken-pipe": 141,
  killed: 143,
};

/** Unwinds a whole process or run, as a signal would. Commands must let it pass. */
export class Stop extends Error {
  readonly kind: StopKind;
  readonly exitCode: number;

  constructor(kind: StopKind, message: string = kind, exitCode: number = stopExitCodes[kind]) {
    super(message);
    this.kind = kind;
    this.exitCode = exitCode;
  }
}

/**
 * Ends a run gradually, when it may make no more calls. It unwinds only the process that tried one and those above it,
 * each once its children have ended, so that calls in flight finish and pipelines drain.
 */
export class Drain extends Stop {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For an error that is no fault of the script's. Most code loads on first use, so an upgrade can take it from a running process. */
export function internalError(error: unknown): string {
  const isGone = /MODULE_NOT_FOUND$|^ENOENT$/.test(`${(error as NodeJS.ErrnoException | undefined)?.code}`);
  const advice = isGone ? "\nIf mcpsh was upgraded or moved while it ran, the user must restart it." : "";
  return `internal error: ${messageOf(error).split("\nRequire stack")[0]}${advice}`;
}
