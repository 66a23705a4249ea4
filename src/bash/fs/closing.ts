import { ShellError, Stop } from "../runtime/errors.js";
import { after, attempt, type Maybe } from "../runtime/maybe.js";
import type { CloseFile, WriteEnding } from "./descriptor.js";

/** The statuses of `timeout`, Ctrl-C and `kill`. */
const stoppedStatuses: ReadonlySet<number> = new Set([124, 130, 137, 143]);

/** Status 1 is a normal result for grep and diff, so only a higher status counts as a failure. */
export function endingOf(status: number): WriteEnding {
  return stoppedStatuses.has(status) ? "stopped" : status > 1 ? "failed" : "done";
}

/** Does the work, and closes the host files that it adds to `files`. It throws if one of them could not be written. */
export function closingFiles(
  files: readonly CloseFile[],
  work: () => Maybe<number>,
  judge: (status: number) => WriteEnding = endingOf,
): Maybe<number> {
  const closeAll = (ending: WriteEnding): void => {
    let failure: unknown;
    for (const close of files) {
      try {
        close(ending);
      } catch (error) {
        failure ??= error;
      }
    }
    if (failure) throw failure;
  };
  const ended = attempt(work, (error) => {
    const isFailure = error instanceof ShellError || (error instanceof Stop && error.kind === "broken-pipe");
    closeAll(isFailure ? "failed" : "stopped");
    throw error;
  });
  return after(ended, (status) => {
    closeAll(judge(status));
    return status;
  });
}
