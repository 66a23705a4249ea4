import type { Budget } from "../runtime/budget.js";
import { enforce } from "../runtime/limits.js";
import { bytesPerOffset } from "./guarded.js";
import type { ScanKind } from "./searcher.js";
import { wordChars } from "./sets.js";

const noWordBefore = new RegExp(`(?<![${wordChars}])`, "uy");
const noWordAfter = new RegExp(`(?![${wordChars}])`, "uy");
const root = 0;
const none = -1;

/** Searches for any number of plain strings in time linear in the text (the Aho-Corasick method). */
export class StringSet {
  /** The memory needed for each character of the strings. */
  static readonly bytesPerChar = 34;

  private readonly options: { ignoreCase: boolean; wholeWords: boolean };
  /** A node stands for a prefix of some string. This hash table finds it by its parent and last unit. */
  private readonly table: Int32Array;
  private readonly parents: Int32Array;
  private readonly units: Uint16Array;
  private readonly lengths: Int32Array;
  /** The node of the longest proper suffix. */
  private readonly fallbacks: Int32Array;
  /** The node of the longest suffix that is a whole string, or `none`. */
  private readonly endings: Int32Array;
  private count = 1;

  static async from(strings: readonly string[], options: StringSet["options"], budget: Budget): Promise<StringSet> {
    const set = new StringSet(
      strings.reduce((total, text) => total + text.length, 1),
      options,
    );
    // Level by level, so that the shorter nodes that a fallback needs are complete.
    let growing = strings;
    const nodes = new Int32Array(strings.length);
    for (let length = 0; growing.length > 0; length++) {
      const longer: string[] = [];
      for (let index = 0; index < growing.length; index++) {
        const text = growing[index] as string;
        const node = length === 0 ? root : set.add(nodes[index] as number, set.unitAt(text, length - 1));
        if (text.length === length) set.endings[node] = node;
        else nodes[longer.push(text) - 1] = node;
        const turn = budget.spend(4);
        if (turn) await turn;
      }
      growing = longer;
    }
    return set;
  }

  private constructor(capacity: number, options: StringSet["options"]) {
    this.options = options;
    this.table = new Int32Array(2 ** Math.ceil(Math.log2(capacity * 2)));
    this.parents = new Int32Array(capacity);
    this.units = new Uint16Array(capacity);
    this.lengths = new Int32Array(capacity);
    this.fallbacks = new Int32Array(capacity);
    this.endings = new Int32Array(capacity);
    this.endings[root] = none;
  }

  /** As `Regex.scan`. */
  async scan(kind: ScanKind, block: string, terminator: string, budget: Budget): Promise<number[]> {
    const spans: number[] = [];
    for (let start = 0; start < block.length; ) {
      const found = block.indexOf(terminator, start);
      const end = found < 0 ? block.length : found;
      for (let at = start, node = root; at <= end; node = this.follow(node, this.unitAt(block, at++))) {
        let work = 1;
        for (
          let ending = this.endings[node] as number;
          ending !== none;
          ending = this.shorterEnding(ending), work += 8
        ) {
          const from = at - (this.lengths[ending] as number);
          if (this.options.wholeWords && !isWholeWord(block, from, at)) continue;
          if (kind === "matchingLines") {
            spans.push(start, end);
            at = end;
          } else if (!addLeftmost(spans, from, at)) continue;
          enforce(budget.limits, "memorySize", spans.length * bytesPerOffset);
          break;
        }
        const turn = budget.spend(work);
        if (turn) await turn;
      }
      start = end + 1;
    }
    return spans;
  }

  private shorterEnding(node: number): number {
    return node === root ? none : (this.endings[this.fallbacks[node] as number] as number);
  }

  private unitAt(text: string, at: number): number {
    const unit = text.charCodeAt(at);
    if (!this.options.ignoreCase || unit < 0x41) return unit;
    return unit < 0x80 ? (unit <= 0x5a ? unit + 0x20 : unit) : String.fromCharCode(unit).toLowerCase().charCodeAt(0);
  }

  private add(parent: number, unit: number): number {
    const slot = this.slotOf(parent, unit);
    if (this.table[slot] !== root) return this.table[slot] as number;
    const node = this.count++;
    const fallback = parent === root ? root : this.follow(this.fallbacks[parent] as number, unit);
    this.table[slot] = node;
    this.parents[node] = parent;
    this.units[node] = unit;
    this.lengths[node] = (this.lengths[parent] as number) + 1;
    this.fallbacks[node] = fallback;
    this.endings[node] = this.endings[fallback] as number;
    return node;
  }

  private follow(from: number, unit: number): number {
    for (let node = from; ; node = this.fallbacks[node] as number) {
      const child = this.table[this.slotOf(node, unit)] as number;
      if (child !== root || node === root) return child;
    }
  }

  private slotOf(parent: number, unit: number): number {
    const { table } = this;
    const hash = Math.imul(parent, 0x9e3779b1) + Math.imul(unit, 0x85ebca6b);
    for (let slot = hash ^ (hash >>> 15); ; slot++) {
      slot &= table.length - 1;
      const node = table[slot] as number;
      if (node === root || (this.parents[node] === parent && this.units[node] === unit)) return slot;
    }
  }
}

function isWholeWord(text: string, start: number, end: number): boolean {
  noWordBefore.lastIndex = start;
  noWordAfter.lastIndex = end;
  return noWordBefore.test(text) && noWordAfter.test(text);
}

/** Adds a match that ends last of all so far, in place of those it covers, unless an earlier one overlaps it. */
function addLeftmost(spans: number[], start: number, end: number): boolean {
  let kept = spans.length;
  while (kept > 0 && (spans[kept - 2] as number) >= start) kept -= 2;
  if (kept > 0 && (spans[kept - 1] as number) > start) return false;
  spans.length = kept;
  spans.push(start, end);
  return true;
}
