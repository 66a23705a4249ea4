import { wordInTurns } from "../../io/long-quoting.js";
import { joinEach } from "../../io/pieces.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import type { Shell } from "../shell.js";
import { getScalar } from "../variables/access.js";

/** A line of `set -x`: the text as it is, and then the words, quoted. */
export function trace(sh: Shell, text: string, words: readonly string[] = []): Maybe<void> {
  const quoted = joinEach(words, " ", sh.budget, (word) => wordInTurns(word, sh.budget));
  return after(quoted, (rest) => sh.printError(`${getScalar(sh, "PS4") ?? "+ "}${text}${rest}\n`));
}
