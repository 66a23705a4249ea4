import { lastOf } from "../../command/options.js";
import { splitLines } from "../../io/reading.js";
import { textInput } from "../../io/streams.js";
import { compileRegex, type Dialect, type Regex } from "../../pattern/regex.js";
import { StringSet } from "../../pattern/string-set.js";
import type { Budget } from "../../runtime/budget.js";
import { UsageError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import { each } from "../../runtime/maybe.js";
import { rawByte, splitIntoBytes } from "../../text/text.js";
import type { GrepInvocation } from "./options.js";

export type Matcher = Pick<Regex, "scan"> & Partial<Pick<Regex, "eachPart">>;

/** Past this many characters of plain strings, a set of them is quicker than a pattern. */
const largestChoice = 600;
const dialects = {
  basicRegexp: "basic",
  extendedRegexp: "extended",
  fixedStrings: "fixed",
  perlRegexp: "perl",
} as const;

/** Takes the pattern off the operands, unless options give it. */
export async function readPatterns({ options, operands, io }: GrepInvocation): Promise<string[]> {
  const typed = options.regexp ?? (options.file ? [] : operands.splice(0, 1));
  if (typed.length === 0 && !options.file) {
    throw new UsageError("missing pattern", { hint: `Usage: ${io.name} [OPTION]... PATTERN [FILE]...` });
  }
  const patterns: string[] = [];
  const isOneLine = typed.length === 1 && !typed[0]?.includes("\n");
  if (isOneLine) patterns.push(typed[0] as string);
  const inputs = isOneLine ? [] : typed.map((text) => textInput(`${text}\n`));
  for (const input of [...inputs, ...(options.file ?? []).map((path) => io.openInput(path))]) {
    for await (const lines of io.lines(input)) {
      io.hold(lines.length * entryOverhead);
      for (const line of lines) patterns.push(line);
    }
  }
  return patterns;
}

export async function compileMatcher(typed: string[], invocation: GrepInvocation, usual: Dialect): Promise<Matcher> {
  const { options, io } = invocation;
  const chosen = Object.entries(dialects).filter(([key]) => key in options);
  if (chosen.length > 1) throw new UsageError("conflicting matchers specified", { hint: "Use one of -E, -F and -P." });
  const dialect = chosen[0]?.[1] ?? usual;
  const patterns = io.readsBytes ? typed.map((pattern) => overBytes(pattern, dialect)) : typed;
  const ignoreCase = lastOf(invocation, "ignoreCase", "noIgnoreCase") === "ignoreCase";
  const whole = options.lineRegexp ? "text" : options.wordRegexp && "word";
  const size = patterns.reduce((total, pattern) => total + pattern.length + 1, 0);
  const syntax = dialect === "basic" ? /[\\.*[^$]/ : /[\\.*[^$+?(){|]/;
  if (size === 0 || (size > largestChoice && (dialect === "fixed" || !patterns.some((text) => syntax.test(text))))) {
    io.hold(size * (whole === "text" ? 1 : StringSet.bytesPerChar));
    if (whole === "text") return lineSet(patterns, ignoreCase, io.budget);
    return StringSet.from(patterns, { ignoreCase, wholeWords: whole === "word" }, io.budget);
  }
  const source = patterns.length === 1 ? (patterns[0] as string) : patterns;
  const regex = compileRegex(source, { dialect, ignoreCase, whole });
  if ((dialect === "basic" || dialect === "extended") && patterns.some((text) => /(?<!\\)\\d/.test(text))) {
    await io.warn("warning: \\d matches the letter d here. For a digit use [0-9], or -P.");
  }
  return regex;
}

/** In the C locale, Perl's `\x80` names a byte and not a character. */
function overBytes(pattern: string, dialect: Dialect): string {
  const bytes = splitIntoBytes(pattern);
  if (dialect !== "perl") return bytes;
  return bytes.replace(
    /\\(?:x([89a-f][\da-f])|x\{([89a-f][\da-f])\}|([23][0-7]{2})|.)/gi,
    (whole, hex, braced, octal) => {
      const digits = hex ?? braced ?? octal;
      return digits ? rawByte(Number.parseInt(digits, octal ? 8 : 16)) : whole;
    },
  );
}

/** Matches the lines that equal one of the strings. */
async function lineSet(strings: string[], ignoreCase: boolean, budget: Budget): Promise<Matcher> {
  const keyOf = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const keys = new Set<string>();
  await each(strings, (text) => {
    keys.add(keyOf(text));
    return budget.spend(text.length + 16);
  });
  return {
    scan(_kind, block, terminator) {
      const spans: number[] = [];
      let start = 0;
      for (const line of splitLines(block, terminator)) {
        if (keys.has(keyOf(line))) spans.push(start, start + line.length);
        start += line.length + 1;
      }
      return spans;
    },
  };
}
