import { commandLine } from "../../io/long-quoting.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import type { ShellProcess } from "../shell.js";
import { getScalar } from "../variables/access.js";

/** A line of `set -x`: the text as it is, and then the words, quoted. */
export function trace(sh: ShellProcess, text: string, words: readonly string[] = []): Maybe<void> {
  return after(commandLine(words, sh.budget), (rest) =>
    sh.printError(`${getScalar(sh, "PS4") ?? "+ "}${text}${rest}\n`),
  );
}
