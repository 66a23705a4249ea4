export interface FmtWord {
  text: string;
  /** Columns before the next word. */
  space: number;
  period: boolean;
  endsSentence: boolean;
}

export interface Measure {
  width: number;
  goal: number;
}

interface Setting extends Measure {
  indent: number;
  /** The length of the line printed just before, in a paragraph that is laid out in parts. */
  previousLength: number;
  isComplete: boolean;
}

/** The best way to set the words from one of them on. */
interface Layout {
  cost: number;
  end: number;
  length: number;
}

// These weights are GNU fmt's, since its line breaks follow from them.
const costs = {
  line: 70 ** 2,
  short: 10 ** 2,
  ragged: 10 ** 2 / 2,
  afterSentence: -(50 ** 2),
  afterAbbreviation: 600 ** 2,
  afterPunctuation: -(40 ** 2),
  beforeBracket: -(40 ** 2),
  widow: 200 ** 2,
  orphan: 150 ** 2,
  laterSplit: -(3 ** 2),
};

/** The index after each line's last word. Of an incomplete paragraph, the last lines are left for later. */
export function chooseBreaks(words: FmtWord[], setting: Setting): number[] {
  const best = new Array<Layout>(words.length + 1).fill({ cost: 0, end: words.length, length: 0 });
  for (let start = words.length - 1; start >= 0; start--) best[start] = bestFrom(start, words, best, setting);
  const ends: number[] = [];
  for (let at = 0; at < words.length; at = (best[at] as Layout).end) ends.push((best[at] as Layout).end);
  return setting.isComplete ? ends : ends.slice(0, linesToCommit(ends, best));
}

function bestFrom(start: number, words: FmtWord[], best: Layout[], setting: Setting): Layout {
  const { width, goal, previousLength } = setting;
  let chosen: Layout = { cost: Infinity, end: 0, length: 0 };
  let length = setting.indent + (words[start] as FmtWord).text.length;
  for (let end = start + 1; ; end++) {
    const rest = best[end] as Layout;
    const next = words[end];
    let { cost } = rest;
    if (next) cost += costs.short * (goal - length) ** 2;
    if (rest.end < words.length) cost += costs.ragged * (length - rest.length) ** 2;
    if (start === 0 && previousLength > 0) cost += costs.ragged * (length - previousLength) ** 2;
    if (cost < chosen.cost) chosen = { cost, end, length };
    if (!next) break;
    length += (words[end - 1] as FmtWord).space + next.text.length;
    if (length >= width) break;
  }
  chosen.cost += breakCost(words, start);
  return chosen;
}

/** The cost of starting a line with this word. */
function breakCost(words: FmtWord[], index: number): number {
  const word = words[index] as FmtWord;
  const before = words[index - 1];
  let cost = costs.line;
  if (before?.period) cost += before.endsSentence ? costs.afterSentence : costs.afterAbbreviation;
  else if (before && /[!-/:-@[-`{-~]/.test(before.text.slice(-1))) cost += costs.afterPunctuation;
  else if (before && words[index - 2]?.endsSentence) cost += Math.floor(costs.widow / (before.text.length + 2));
  if (/^[(['`"]/.test(word.text)) return cost + costs.beforeBracket;
  return word.endsSentence ? cost + Math.floor(costs.orphan / (word.text.length + 2)) : cost;
}

/** How many lines to print now: up to the cheapest break, with a slight preference for later ones. */
function linesToCommit(ends: number[], best: Layout[]): number {
  let count = ends.length;
  let lowest = Infinity;
  for (const [index, end] of ends.slice(0, -1).entries()) {
    const line = best[end] as Layout;
    const cost = line.cost - (best[line.end] as Layout).cost + index * costs.laterSplit;
    if (cost >= lowest) continue;
    lowest = cost;
    count = index + 1;
  }
  return count;
}
