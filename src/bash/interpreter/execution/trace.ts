import type { Maybe } from "../../runtime/maybe.js";
import type { Shell } from "../shell.js";
import { getScalar } from "../variables/access.js";

/** A line of `set -x`. */
export function trace(sh: Shell, text: string): Maybe<void> {
  return sh.printError(`${getScalar(sh, "PS4") ?? "+ "}${text}\n`);
}
