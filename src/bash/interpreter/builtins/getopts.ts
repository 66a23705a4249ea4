import type { Command } from "../../command/command.js";
import { UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { readPositional } from "../taint/variables.js";
import { assign, getScalar, setScalar, unset } from "../variables/access.js";
import { Positional } from "../variables/positional.js";
import { requireReference } from "../variables/reference.js";
import { defineBuiltin } from "./define.js";

export const getopts: Command = defineBuiltin({
  name: "getopts",
  summary: "Read the next option of a script or function",
  operands: "LETTERS NAME [ARG]...",
  run(sh, { operands: [letters, name, ...given], io }) {
    if (letters === undefined || name === undefined) throw new UsageError("usage: getopts LETTERS NAME [ARG]...");
    const args = given.length > 0 ? new Positional(given) : sh.positional;
    const index = Math.max(1, Number(getScalar(sh, "OPTIND")) || 1);
    const offset = sh.optionCursor.index === index ? sh.optionCursor.offset : 1;
    const answer = (option: string, value: string | undefined, nextIndex: number, nextOffset = 1): number => {
      sh.optionCursor = { index: nextIndex, offset: nextOffset };
      setScalar(sh, "OPTIND", String(nextIndex));
      if (value !== undefined && given.length === 0) readPositional(sh, value);
      if (value === undefined) unset(sh, { name: "OPTARG" });
      else setScalar(sh, "OPTARG", value);
      assign(sh, requireReference(sh, name), option);
      return 0;
    };
    const arg = args.get(index) ?? "";
    const letter = arg[offset];
    if (!arg.startsWith("-") || letter === undefined || arg === "--") {
      answer("?", undefined, Math.min(arg === "--" ? index + 1 : index, args.length + 1));
      return 1;
    }
    const rest = arg.slice(offset + 1);
    const next: [number, number] = rest === "" ? [index + 1, 1] : [index, offset + 1];
    const fail = (silentOption: string, problem: string): Maybe<number> => {
      if (letters.startsWith(":")) return answer(silentOption, letter, ...next);
      return after(io.printError(`${sh.scriptName}: ${problem} -- ${letter}\n`), () => answer("?", undefined, ...next));
    };
    if (letter === ":" || !letters.includes(letter)) return fail("?", "illegal option");
    if (!letters.includes(`${letter}:`)) return answer(letter, undefined, ...next);
    if (rest !== "") return answer(letter, rest, index + 1);
    return index < args.length
      ? answer(letter, args.get(index + 1), index + 2)
      : fail(":", "option requires an argument");
  },
});
