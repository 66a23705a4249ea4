import { charBoundary, pieceSize } from "../text/text.js";
import { Analysis, hasSkippableGroupInLoop, weightOf } from "./analysis.js";
import { Automaton, stateCount } from "./automaton.js";
import { NativeSource } from "./emit.js";
import { prefilterOf } from "./prefilter.js";
import { nativeTemplate, type Replaced, type Replacement } from "./replacement.js";
import { type Match, matchAt, type ScanKind, Searcher, type SpanSink } from "./searcher.js";
import { hasUnicodeClass } from "./sets.js";
import type { Pattern } from "./tree.js";
import { withinLines } from "./within-lines.js";

/** In less text than this, a second native pattern costs more to compile than it saves. */
const shortBlock = 500;
/** A native replacement keeps every piece in memory until it is done. */
const longestNativeReplace = 1024 * 1024;
/** A step of the automaton, in native steps. */
const automatonSlowdown = 10;

export interface CompiledPattern extends Pattern {
  /** Matches carry the start of each group. */
  offsets?: boolean;
}

/** Linear in the text, for the patterns that `Automaton.canRun`. */
export class LinearSearcher extends Searcher {
  private readonly program: CompiledPattern;
  private readonly automaton: Automaton;

  constructor(program: CompiledPattern) {
    super();
    this.program = program;
    this.automaton = new Automaton(program);
  }

  test(text: string): boolean {
    return this.automaton.search(text, 0, false) !== undefined;
  }

  exec(text: string, from: number, anchored = false): Match | undefined {
    const offsets = this.automaton.search(text, from, anchored);
    return offsets && matchAt(text, offsets, 0, this.program.groupCount, this.program.offsets === true);
  }
}

let lastChecked = "";
let lastWasAscii = true;

function forgetChecked(): void {
  lastChecked = "";
  lastWasAscii = true;
}

/** Cached for the last text, since that is searched again from the end of each match. */
function isAscii(text: string): boolean {
  if (text !== lastChecked) {
    lastWasAscii = !/[^\0-\x7f]/.test(text);
    if (text.length > longestNativeReplace) setImmediate(forgetChecked).unref();
  }
  lastChecked = text;
  return lastWasAscii;
}

/** The native engine, which backtracks. It throws if the pattern is too large for it or its stack overflows. */
export class NativeSearcher extends Searcher {
  readonly analysis: Analysis;
  readonly weight: number;
  private readonly program: CompiledPattern;
  private readonly native: NativeSource;
  private readonly hasUnicodeClasses: boolean;
  private readonly mayMissLongest: boolean;
  private readonly mayLoseGroups: boolean;
  private readonly replacesNatively: boolean;
  /** The cost for each character when the automaton has to correct a native match. */
  private readonly automatonSteps: number;
  private forAnyText: RegExp | undefined;
  private forAsciiText: RegExp | undefined;
  private prefilter: RegExp | false | undefined;
  private acrossLines: NativeSearcher | false | undefined;
  private fallback: LinearSearcher | false | undefined;

  constructor(program: CompiledPattern) {
    super();
    this.program = program;
    this.analysis = new Analysis(program.tree);
    this.weight = weightOf(program.tree);
    this.native = new NativeSource(program.tree);
    this.hasUnicodeClasses = hasUnicodeClass(this.native.source);
    this.mayMissLongest = program.longest && !this.analysis.firstIsLongest;
    this.mayLoseGroups = program.longest && hasSkippableGroupInLoop(program.tree);
    this.automatonSteps = this.mayMissLongest || this.mayLoseGroups ? stateCount(program.tree) * automatonSlowdown : 0;
    const { anchored, matchesEmpty } = this.analysis;
    this.replacesNatively = program.longest && !(anchored || matchesEmpty || this.mayMissLongest || this.mayLoseGroups);
  }

  get linear(): LinearSearcher | undefined {
    this.fallback ??= Automaton.canRun(this.program) && new LinearSearcher(this.program);
    return this.fallback || undefined;
  }

  /** An upper bound on the steps needed to find every match in a text of this length. */
  bound(length: number): number {
    return this.analysis.bound(length) + length * length * this.automatonSteps;
  }

  test(text: string): boolean {
    return this.regExpAt(text, 0).test(text);
  }

  exec(text: string, from: number): Match | undefined {
    const found = this.regExpAt(text, from).exec(text);
    if (!found) return undefined;
    const end = found.index + found[0].length;
    // V8 finds an empty match even between the halves of a surrogate pair.
    if (end === found.index && charBoundary(text, end) !== end) return this.exec(text, end + 1);
    if (this.mayLoseGroups || (this.mayMissLongest && end < text.length)) {
      const exact = this.linear?.exec(text, found.index, true);
      if (exact && (this.mayLoseGroups || exact.end > end)) return exact;
    }
    const isPlain = !found.indices && found.length === this.native.groups.length;
    return isPlain ? { start: found.index, end, groups: found } : this.translate(found, end);
  }

  override replace(text: string, replacement: Replacement, limit: number): Replaced {
    const template = this.replacesNatively && text.length <= longestNativeReplace && nativeTemplate(replacement);
    if (template === false || text.length * (template.length + 1) > limit)
      return super.replace(text, replacement, limit);
    const regExp = this.regExpAt(text, 0);
    const replaced = text.replace(regExp, template);
    return replaced !== text || regExp.test(text) ? replaced : undefined;
  }

  /** Searches the whole block at once, which saves cutting out each line, unless a prefilter would skip more. */
  override scanInto(spans: SpanSink, kind: ScanKind, block: string, terminator: string): void {
    const isExact = kind === "matchingLines" || !this.mayMissLongest;
    const isWorthIt = terminator === "\n" && block.length > shortBlock && block.length <= 2 * pieceSize;
    const regExp = isExact && isWorthIt && this.blockSearcher?.regExpAt(block, 0);
    if (!regExp) super.scanInto(spans, kind, block, terminator);
    else if (kind === "matchingParts") {
      for (let found = regExp.exec(block); found; found = regExp.exec(block)) spans.push(found.index, regExp.lastIndex);
    } else {
      while (regExp.test(block)) {
        const found = block.indexOf("\n", regExp.lastIndex);
        const end = found < 0 ? block.length : found;
        spans.push(end, end);
        regExp.lastIndex = end;
      }
    }
  }

  private get blockSearcher(): NativeSearcher | undefined {
    if (this.acrossLines === undefined) {
      const { anchored, matchesEmpty } = this.analysis;
      const tree =
        !anchored && !matchesEmpty && !prefilterOf(this.program.tree).isInside && withinLines(this.program.tree);
      this.acrossLines = tree ? new NativeSearcher({ ...this.program, tree, offsets: false }) : false;
    }
    return this.acrossLines || undefined;
  }

  protected override skipAhead(block: string, from: number): number {
    if (this.prefilter === undefined) {
      const prefilter = prefilterOf(this.program.tree);
      this.prefilter =
        prefilter.length > 0 && new RegExp(new NativeSource(prefilter.tree).source, `g${this.native.flags}`);
    }
    if (!this.prefilter) return from;
    this.prefilter.lastIndex = from;
    return this.prefilter.exec(block)?.index ?? -1;
  }

  private translate(found: RegExpExecArray, end: number): Match {
    const startOf = (group: number): number | undefined => found.indices?.[group]?.[0];
    const kept = end - (found[this.native.groups[0] as number] as string).length;
    const start = this.native.keeps.reduce((latest, group) => Math.max(latest, startOf(group) ?? 0), kept);
    const groups = this.native.groups.map((group, index) => (index > 0 ? found[group] : found.input.slice(start, end)));
    if (!this.program.offsets) return { start, end, groups };
    return {
      start,
      end,
      groups,
      starts: this.native.groups.map((group, index) => (index > 0 ? startOf(group) : start)),
    };
  }

  private regExpAt(text: string, from: number): RegExp {
    const regExp = this.hasUnicodeClasses && isAscii(text) ? this.asciiRegExp : this.regExp;
    regExp.lastIndex = from;
    return regExp;
  }

  private get regExp(): RegExp {
    this.forAnyText ??= this.compile(this.native);
    return this.forAnyText;
  }

  private get asciiRegExp(): RegExp {
    this.forAsciiText ??= this.compile(new NativeSource(this.program.tree, true));
    return this.forAsciiText;
  }

  private compile({ source, flags, keeps }: NativeSource): RegExp {
    const needsOffsets = this.program.offsets || keeps.length > 0;
    return new RegExp(source, `${flags}${this.analysis.anchored ? "y" : "g"}${needsOffsets ? "d" : ""}`);
  }
}

/** The native engine's ways of giving up: its stack overflows, or the pattern is too large to compile. */
export function isEngineLimit(error: unknown): boolean {
  return error instanceof RangeError || error instanceof SyntaxError;
}
