import { after } from "../../runtime/maybe.js";
import { now } from "../../runtime/scheduler.js";
import type { Step } from "../shell.js";
import { getScalar } from "../variables/access.js";

const defaultFormat = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS";
const posixFormat = "real %2R\nuser %2U\nsys %2S";

/** The `time` keyword. A script's processor time cannot be told from the host's, so it shows as 0. */
export function timing(step: Step, posix: boolean): Step {
  return (sh) => {
    const start = now();
    return after(step(sh), (status) => {
      const format = posix ? posixFormat : (getScalar(sh, "TIMEFORMAT") ?? defaultFormat);
      const report = format.replace(/%(\d?)(l?)([RUS])/g, (_, precision: string, long: string, kind: string) => {
        const seconds = kind === "R" ? (now() - start) / 1000 : 0;
        const digits = Math.min(Number(precision || 3), 3);
        return long ? `${Math.floor(seconds / 60)}m${(seconds % 60).toFixed(digits)}s` : seconds.toFixed(digits);
      });
      return after(sh.printError(report && `${report}\n`), () => status);
    });
  };
}
