import { charBoundary, pieceSize } from "../text/text.js";
import { Analysis, hasSkippableGroupInLoop, weightOf } from "./analysis.js";
import { Automaton, stateCount } from "./automaton.js";
import { NativeSource } from "./emit.js";
import { nativeTemplate, type Replaced, type Replacement } from "./replacement.js";
import { type Match, matchAt, type ScanKind, Searcher, type SpanSink } from "./searcher.js";
import { hasUnicodeClass } from "./sets.js";
import { choice, type Node, type Pattern, sequence, steps } from "./tree.js";
import { withinLines } from "./within-lines.js";

/** A clue longer than this finds no fewer lines, and costs more at each position. */
const longestClue = 16;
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

/** It remembers the last text, which is searched again from the end of each match. */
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
  private readonly mayFallShort: boolean;
  private readonly mayLoseGroups: boolean;
  private readonly replacesNatively: boolean;
  /** For each character that the automaton passes while it corrects a match. */
  private readonly automatonSteps: number;
  private forAnyText: RegExp | undefined;
  private forAsciiText: RegExp | undefined;
  private clue: RegExp | false | undefined;
  private acrossLines: NativeSearcher | false | undefined;
  private fallback: LinearSearcher | false | undefined;

  constructor(program: CompiledPattern) {
    super();
    this.program = program;
    this.analysis = new Analysis(program.tree);
    this.weight = weightOf(program.tree);
    this.native = new NativeSource(program.tree);
    this.hasUnicodeClasses = hasUnicodeClass(this.native.source);
    this.mayFallShort = program.longest && !this.analysis.firstIsLongest;
    this.mayLoseGroups = program.longest && hasSkippableGroupInLoop(program.tree);
    this.automatonSteps = this.mayFallShort || this.mayLoseGroups ? stateCount(program.tree) * automatonSlowdown : 0;
    const { anchored, matchesEmpty } = this.analysis;
    this.replacesNatively = program.longest && !(anchored || matchesEmpty || this.mayFallShort || this.mayLoseGroups);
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
    if (this.mayLoseGroups || (this.mayFallShort && end < text.length)) {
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

  /** One search over the whole block saves cutting out each line, where no clue would skip more. */
  override scanInto(spans: SpanSink, kind: ScanKind, block: string, terminator: string): void {
    const isExact = kind === "matchingLines" || !this.mayFallShort;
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
      const tree = !anchored && !matchesEmpty && !clueOf(this.program.tree).isInside && withinLines(this.program.tree);
      this.acrossLines = tree ? new NativeSearcher({ ...this.program, tree, offsets: false }) : false;
    }
    return this.acrossLines || undefined;
  }

  protected override skipAhead(block: string, from: number): number {
    if (this.clue === undefined) {
      const clue = clueOf(this.program.tree);
      this.clue = clue.length > 0 && new RegExp(new NativeSource(clue.tree).source, `g${this.native.flags}`);
    }
    if (!this.clue) return from;
    this.clue.lastIndex = from;
    return this.clue.exec(block)?.index ?? -1;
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

/**
 * A short pattern without repeats that is part of every match, with the length of its shortest branch.
 * It `isInside` if something else can come before it.
 */
function clueOf(tree: Node): { tree: Node; length: number; isInside: boolean } {
  let best = { tree, length: 0, isInside: false };
  let run: Node[] = [];
  let isInside = false;
  for (const step of steps(tree)) {
    if (step.type !== "set" || step.source.includes("[^") || hasUnicodeClass(step.source)) run = [];
    else if (run.length < longestClue) run = [...run, step];
    if (run.length > best.length) best = { tree: sequence(run), length: run.length, isInside };
    if (step.type === "choice") {
      const clues = step.options.map(clueOf);
      const length = clues.reduce((shortest, clue) => Math.min(shortest, clue.length), longestClue);
      isInside ||= clues.some((clue) => clue.isInside);
      if (length > best.length) best = { tree: choice(clues.map((clue) => clue.tree)), length, isInside };
    }
    isInside ||= run.length === 0;
  }
  return best;
}

/** The native engine's ways of giving up: its stack overflows, or the pattern is too large to compile. */
export function isEngineLimit(error: unknown): boolean {
  return error instanceof RangeError || error instanceof SyntaxError;
}
