import type { Regex } from "../../pattern/regex.js";
import type { SedProgram } from "./program.js";

export const betweenCycles = -1;
/** A range that has not started yet, and one that has ended. An open one holds its last line, or 0. */
export const idle = -1;
export const closed = -2;

/** Whole lines, and the file that they come from. */
export interface LineBlock {
  block: string;
  path: string;
}

/** All that a run changes, kept together so that an interrupted turn can be undone. */
export interface State extends LineBlock {
  offset: number;
  /** The block after this one, once it has been read. */
  ahead: LineBlock | undefined;
  ended: boolean;
  lineNumber: number;
  /** The index of the next instruction. */
  next: number;
  /** By the index of their selections. */
  ranges: number[];
  space: string;
  hold: string;
  /** Whether each came with a terminator, which the last line of a file may lack. */
  spaceEnds: boolean;
  holdEnds: boolean;

  replaced: boolean;
  lastRegex: Regex | undefined;
  /** What `a`, `r` and `R` have queued for the end of the cycle. */
  appended: string | undefined;
  output: string;
  /** The last line printed had no terminator, and gets one if more follows. */
  owesTerminator: boolean;
  exitCode: number;
}

export function initialState({ instructions }: SedProgram): State {
  return {
    block: "",
    path: "-",
    offset: 0,
    ahead: undefined,
    ended: false,
    lineNumber: 0,
    next: betweenCycles,
    ranges: instructions.map(() => idle),
    space: "",
    hold: "",
    spaceEnds: true,
    holdEnds: true,

    replaced: false,
    lastRegex: undefined,
    appended: undefined,
    output: "",
    owesTerminator: false,
    exitCode: 0,
  };
}
