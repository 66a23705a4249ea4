import { compiledCache } from "../../runtime/cache.js";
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
const cached = compiledCache<Separators>();

export function fieldSeparators(sh: ShellProcess): Separators {
  const ifs = getScalar(sh, "IFS") ?? defaultIfs;
  if (ifs === defaultIfs) return standard;
  if (ifs.length > longestIfs) throw new ExpansionError(`IFS has at most ${longestIfs} characters`);
  return cached(ifs, () => new Separators(ifs));
}
