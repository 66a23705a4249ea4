import { UsageError } from "../../../bash/runtime/errors.js";
import { isSlipOf } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import type { Shape } from "../schema/shape.js";
import { findTarget, type Target } from "./names.js";

export interface Flag {
  /** As typed, without its value. */
  spelling: string;
  /** The arguments as a whole, for `--json`, have an empty path. */
  target: Target;
  /** A boolean stands for a flag that was given bare or negated. */
  value: string | boolean;
  /** The value is a path to read. */
  fromFile: boolean;
  /** The position of its last word, if it was typed. */
  index?: number;
}

export interface Operand {
  text: string;
  /** Its position among the words. */
  index: number;
  /** The flag just before it. */
  follows: Flag | undefined;
}

export interface CommandLine {
  flags: Flag[];
  operands: Operand[];
  /** The names of flags that the tool does not have. */
  unknown: string[];
  /** Flags that were left without a value. */
  incomplete: { target: Target; fault: string }[];
  help: boolean;
  raw: boolean;
}

type Meaning = "help" | "raw" | { target: Target; form: "value" | "file" | "negated" };

const maxWords = 20_000;
const flagLike = /^--[^\s=-][^\s=]*(=|$)|^-[A-Za-z][\w-]*$/;

/** Sorts the words into flags and operands. The schema says which flags take a value. */
export function readCommandLine(words: readonly string[], shape: Shape): CommandLine {
  if (words.length > maxWords) {
    throw new UsageError(`more than ${maxWords} words`, { hint: "The tool was not called. Give long lists as JSON." });
  }
  const line: CommandLine = { flags: [], operands: [], unknown: [], incomplete: [], help: false, raw: false };
  let follows: Flag | undefined;
  let flagsEnded = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    if (word === "--" && !flagsEnded) {
      flagsEnded = true;
      follows = undefined;
      continue;
    }
    const [spelling, attached] = splitFlag(word);
    const meaning = flagsEnded ? undefined : meaningOf(spelling, shape);
    if (!meaning && (flagsEnded || !flagLike.test(word))) {
      line.operands.push({ text: word, index, follows });
      continue;
    }
    follows = undefined;
    const next = words[index + 1];
    if (!meaning || (attached !== undefined && (typeof meaning === "string" || meaning.form === "negated"))) {
      line.unknown.push(meaning ? word : spelling);
      if (attached === undefined && next !== undefined && !flagLike.test(next)) index++;
    } else if (typeof meaning === "string") line[meaning] = true;
    else {
      const { target, form } = meaning;
      let value: string | boolean | undefined = form === "negated" ? false : attached;
      if (value === undefined && form === "value" && standsAlone(target.shape, next)) value = true;
      if (value === undefined && next !== undefined && !isFlagOf(shape, next)) value = words[++index];
      if (value === undefined) {
        line.incomplete.push({ target, fault: missingValue(spelling, next) });
        // It may be data from a variable, and a help page would end in success with no call made.
        if (next === "--help") index++;
      } else {
        follows = { spelling, target, value, fromFile: form === "file", index };
        line.flags.push(follows);
      }
    }
  }
  return line;
}

function splitFlag(word: string): [spelling: string, attached?: string] {
  const equals = word.startsWith("--") ? word.indexOf("=") : -1;
  return equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
}

/** The tool's own names come first, then ours, then the keys of free-form objects. */
function meaningOf(spelling: string, shape: Shape): Meaning | undefined {
  if (spelling === "-h") return "help";
  if (!spelling.startsWith("--") || spelling[2] === "-") return undefined;
  const name = spelling.slice(2);
  const own = propertyMeaning(name, shape, false);
  if (own) return own;
  if (name === "help" || name === "raw") return name;
  if (name === "json" || name === "json-file") {
    return { target: { path: [], shape }, form: name === "json" ? "value" : "file" };
  }
  return /\s/.test(name) ? undefined : propertyMeaning(name, shape, true);
}

function propertyMeaning(name: string, shape: Shape, open: boolean): Meaning | undefined {
  const whole = findTarget(shape, name, open);
  if (whole && !open) return { target: whole, form: "value" };
  const read = name.endsWith("-file") && findTarget(shape, name.slice(0, -"-file".length), open);
  if (read) return { target: read, form: "file" };
  const negated = name.startsWith("no-") ? findTarget(shape, name.slice("no-".length), open) : undefined;
  if (negated?.shape.types.has("boolean")) return { target: negated, form: "negated" };
  return whole && { target: whole, form: "value" };
}

/** Whether a flag means `true` here, rather than taking the next word. */
function standsAlone(shape: Shape, next: string | undefined): boolean {
  if (!shape.types.has("boolean")) return false;
  if (next === undefined) return true;
  return shape.is("boolean") ? !/^(true|false|null)$/i.test(next) : next.startsWith("--") && flagLike.test(next);
}

/** Whether a word that should be a value is one of the tool's flags, or one of them misspelt. */
function isFlagOf(shape: Shape, word: string): boolean {
  if (!word.startsWith("--") || !flagLike.test(word)) return false;
  const [spelling] = splitFlag(word);
  return Boolean(meaningOf(spelling, shape)) || [...shape.properties.keys()].some((name) => isSlipOf(spelling, name));
}

function missingValue(spelling: string, next: string | undefined): string {
  const fault = `${spelling} needs a value`;
  return next === undefined ? fault : `${fault} (if ${preview(next)} is the value, join them with =)`;
}
