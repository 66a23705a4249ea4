import { ExpansionError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { getScalar } from "../variables/access.js";

export const defaultIfs = " \t\n";

/** The characters of `$IFS`. */
export class Separators {
  readonly ifs: string;
  /** What joins the elements of `"$*"`. */
  readonly first: string;
  private readonly finder: RegExp;
  private readonly notSpace: RegExp;
  private readonly spaces = new Uint8Array(33);

  constructor(ifs: string) {
    this.ifs = ifs;
    [this.first = ""] = ifs;
    for (const char of " \t\n\v\f\r") this.spaces[char.charCodeAt(0)] = Number(ifs.includes(char));
    this.notSpace = new RegExp(`[^${ifs.replace(/[^ \t-\r]/g, "")}]`);
    this.finder = new RegExp(`[${ifs.replace(/[\\\]^-]/g, "\\$&")}]`, "gu");
  }

  /** Where the next separator is, or -1. */
  next(text: string, from: number): number {
    this.finder.lastIndex = from;
    return this.finder.exec(text)?.index ?? -1;
  }

  /** Where the separator at `at` ends. */
  end(text: string, at: number): number {
    return at + ((text.codePointAt(at) as number) > 0xffff ? 2 : 1);
  }

  /** Whether `isSpace` holds for all of the text. */
  isAllSpace(text: string): boolean {
    return !this.notSpace.test(text);
  }

  /** Whether the character is a separator that merges with its neighbours. */
  isSpace(text: string, at: number): boolean {
    const code = text.charCodeAt(at);
    return code <= 32 && this.spaces[code] === 1;
  }
}

const longestIfs = 1000;
const standard = new Separators(defaultIfs);
const recent: Separators[] = [standard];

export function fieldSeparators(sh: ShellProcess): Separators {
  const ifs = getScalar(sh, "IFS") ?? defaultIfs;
  if (ifs === defaultIfs) return standard;
  const known = recent.find((separators) => separators.ifs === ifs);
  if (known) return known;
  if (ifs.length > longestIfs) throw new ExpansionError(`IFS has at most ${longestIfs} characters`);
  const separators = new Separators(ifs);
  recent.unshift(separators);
  recent.length = Math.min(recent.length, 8);
  return separators;
}
