import type { Regex } from "../../pattern/regex.js";
import type { Replacement } from "../../pattern/replacement.js";

/** Where `regex` is missing, the pattern was empty and stands for the one used last. */
export type Address =
  | { type: "line"; line: number }
  | { type: "every"; first: number; step: number }
  | { type: "last" }
  | { type: "match"; regex: Regex | undefined };

export type RangeEnd = Address | { type: "following" | "multiple"; count: number };

/** Goes on to the next instruction on the lines that it selects, and to `target` on the others. */
export interface SedSelection {
  op: "select";
  from: Address;
  to: RangeEnd | undefined;
  negated: boolean;
  usesLast: boolean;
  target: number;
}

export interface Substitution {
  op: "s";
  regex: Regex | undefined;
  replacement: Replacement;
  /** Where to go if nothing was replaced: past the instructions that carry out the flags `e`, `p` and `w`. */
  target: number;
}

/** The instructions that reach beyond the main input and output. */
export type Effect =
  | { op: "r" | "R" | "w" | "W"; path: string }
  | { op: "prepend"; path: string }
  | { op: "e"; command: string }
  | { op: "l"; width: number | undefined };

export type SedInstruction =
  | SedSelection
  | Substitution
  | Effect
  | { op: "y"; regex: Regex; replacement: Replacement }
  | { op: "b" | "t" | "T"; target: number }
  | { op: "a" | "i"; text: string }
  /** `range` is the index of its selection, if it has one. */
  | { op: "c"; text: string; range: number | undefined }
  | { op: "q" | "Q"; exitCode: number }
  | { op: "=" | "d" | "D" | "F" | "g" | "G" | "h" | "H" | "n" | "N" | "p" | "P" | "x" | "z" };

export interface SedProgram {
  instructions: SedInstruction[];
  /** The script begins with the line `#n`. */
  quiet: boolean;
  /** It has no effects and no pattern that needs a worker, so a stretch of it can be interrupted and run again. */
  repeatable: boolean;
}
