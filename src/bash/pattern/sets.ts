import type { CharSet } from "./tree.js";

const beyondAscii = 1n << 128n;
const asciiMask = beyondAscii - 1n;
export const fullMask = beyondAscii | asciiMask;
export const anyChar: CharSet = { type: "set", source: "[^]", mask: fullMask };

/** A wider range holds both cases of its letters, as a rule, and is too slow to fold. */
export const widestFoldedRange = 256;

const letters = "\\p{Alphabetic}";
const wideSpaces = "\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u205f\\u3000";
const visible = "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}\\xa0\\u2007\\u202f";
export const wordChars = `${letters}\\p{Nd}_`;

/** The POSIX classes of C.UTF-8: their ASCII ranges as pairs of ends, then the other members as native source. */
const classes = new Map<string, [ranges: string, others?: string]>([
  ["alpha", ["AZaz", letters]],
  ["alnum", ["09AZaz", `${letters}\\p{Nd}`]],
  ["word", ["09AZ__az", wordChars]],
  ["upper", ["AZ", "\\p{Uppercase}"]],
  ["lower", ["az", "\\p{Lowercase}"]],
  ["digit", ["09"]],
  ["xdigit", ["09AFaf"]],
  ["ascii", ["\0\x7f"]],
  ["space", ["\t\r  ", `${wideSpaces}\\u2028\\u2029`]],
  ["blank", ["\t\t  ", wideSpaces]],
  ["punct", ["!/:@[`{~", "\\p{P}\\p{S}\\p{No}\\p{Cf}\\xa0"]],
  ["cntrl", ["\0\x1f\x7f\x7f", "\\x80-\\x9f\\u2028\\u2029"]],
  ["graph", ["!~", visible]],
  ["print", [" ~", `${visible}\\p{Zs}`]],
]);

export function escapePoint(point: number): string {
  if (point >= 0x80) return `\\u{${point.toString(16)}}`;
  const char = String.fromCharCode(point);
  return /\w/.test(char) ? char : `\\x${point.toString(16).padStart(2, "0")}`;
}

export const hasUnicodeClass = (source: string): boolean => source.length > 4 && /\\p\{/i.test(source);

export function hasAscii(mask: bigint, point: number): boolean {
  return ((mask >> BigInt(point)) & 1n) === 1n;
}

function otherCases(point: number): number[] {
  const char = String.fromCodePoint(point);
  return [char.toLowerCase(), char.toUpperCase()]
    .filter((other) => other !== char && other.length === char.length)
    .map((other) => other.codePointAt(0) as number);
}

/** Gathers the members of a set. Case is folded here, so that it can differ between parts of a pattern. */
export class SetBuilder {
  private source = "";
  private mask = 0n;
  private readonly ignoreCase: boolean;

  constructor(ignoreCase = false) {
    this.ignoreCase = ignoreCase;
  }

  addRange(low: number, high = low): this {
    this.addExactly(low, high);
    if (!this.ignoreCase) return this;
    const last = high - low > widestFoldedRange ? 0x7f : high;
    for (let point = low; point <= last; point++) {
      for (const other of otherCases(point)) if (other < low || other > high) this.addExactly(other, other);
    }
    return this;
  }

  /** Gives false for an unknown name. Perl's classes stop at ASCII, and can be negated one by one. */
  addClass(name: string, asciiOnly = false, negated = false): boolean {
    const [ranges, others] = classes.get(this.ignoreCase && /^(upper|lower)$/.test(name) ? "alpha" : name) ?? [];
    if (ranges === undefined) return false;
    const edges = Array.from(ranges, (end, index) => end.charCodeAt(0) + (index % 2));
    if (negated) edges.unshift(0);
    for (let at = 0; at < edges.length; at += 2) this.addExactly(edges[at] as number, (edges[at + 1] ?? 0x110000) - 1);
    if (others && !asciiOnly) {
      this.source += others;
      this.mask |= beyondAscii;
    }
    return true;
  }

  /** Throws a `SyntaxError` if the source is not the inside of a native class. */
  addNative(source: string): this {
    const members = new RegExp(`[${source}]`, "u");
    for (let point = 0; point < 0x80; point++)
      if (members.test(String.fromCharCode(point))) this.addExactly(point, point);
    this.source += source;
    this.mask |= beyondAscii;
    return this;
  }

  build(negated = false): CharSet {
    const mask = negated ? (this.mask ^ asciiMask) | beyondAscii : this.mask;
    return { type: "set", source: `[${negated ? "^" : ""}${this.source}]`, mask };
  }

  private addExactly(low: number, high: number): void {
    if (low > high) return;
    this.source += low === high ? escapePoint(low) : `${escapePoint(low)}-${escapePoint(high)}`;
    this.mask |= (2n << BigInt(Math.min(high, 128))) - (1n << BigInt(Math.min(low, 128)));
  }
}

const asciiLiterals: CharSet[] = [];

export function literal(point: number, ignoreCase = false): CharSet {
  const build = (): CharSet =>
    ignoreCase && otherCases(point).length > 0
      ? new SetBuilder(true).addRange(point).build()
      : { type: "set", source: escapePoint(point), mask: 1n << BigInt(Math.min(point, 128)) };
  if (point >= 0x80) return build();
  const slot = ignoreCase ? point + 0x80 : point;
  asciiLiterals[slot] ??= build();
  return asciiLiterals[slot];
}

export function classSet(name: string, negated: boolean): CharSet {
  const builder = new SetBuilder();
  builder.addClass(name);
  return builder.build(negated);
}

export const notNewline: CharSet = new SetBuilder().addRange(10).build(true);
