import { isBareText, type WordPiece, withTildes } from "./pieces.js";

/** The words of a brace expansion, made one at a time, so that their number is known before any is built. */
export interface Alternatives<T> {
  readonly count: number;
  /** Adds the parts of word number `index` to `parts`. */
  pick(index: number, parts: (T | string)[]): void;
}

const maxNesting = 100;

/** `compile` turns the stretches between braces into what `pick` gives; a range gives plain strings. */
export function parseBraces<T>(pieces: WordPiece[], compile: (pieces: WordPiece[]) => T): Alternatives<T> | undefined {
  if (!pieces.some((piece) => isBareText(piece) && piece.text.includes("{"))) return undefined;
  const tokens = pieces.flatMap((piece): WordPiece[] =>
    isBareText(piece) ? piece.text.split(/([{},])/).flatMap((text) => (text ? { ...piece, text } : [])) : [piece],
  );
  const groups = findGroups(tokens);
  let expands = false;

  const sequence = (start: number, end: number, depth: number, startsWord: boolean): Alternatives<T> => {
    const factors: Alternatives<T>[] = [];
    let plainFrom = start;
    const addPlain = (to: number): void => {
      const plain = tokens.slice(plainFrom, to);
      if (plain.length > 0)
        factors.push(single(compile(startsWord && plainFrom === start ? withTildes(plain) : plain)));
    };
    for (let at = start; at < end; at++) {
      const bounds = depth < maxNesting ? groups.get(at) : undefined;
      const group = bounds && alternatives(bounds, depth, startsWord && at === start);
      if (!group) continue;
      addPlain(at);
      factors.push(group);
      expands = true;
      at = bounds.at(-1) as number;
      plainFrom = at + 1;
    }
    addPlain(end);
    return product(factors);
  };

  const alternatives = (bounds: number[], depth: number, startsWord: boolean): Alternatives<T> | undefined => {
    const [open, close] = bounds as [number, number];
    const only = tokens[open + 1];
    if (bounds.length === 2) return close === open + 2 && isBareText(only) ? range(only.text) : undefined;
    return sum(
      bounds.slice(1).map((end, place) => sequence((bounds[place] as number) + 1, end, depth + 1, startsWord)),
    );
  };

  const whole = sequence(0, tokens.length, 0, true);
  return expands ? whole : undefined;
}

/** For each `{` that is closed: its place, those of its own commas, and that of its `}`. */
function findGroups(tokens: WordPiece[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const open: number[][] = [];
  tokens.forEach((token, at) => {
    const text = isBareText(token) && token.text;
    if (text === "{") open.push([at]);
    else if (text === "," || text === "}") open.at(-1)?.push(at);
    const closed = text === "}" && open.pop();
    if (closed) groups.set(closed[0] as number, closed);
  });
  return groups;
}

function single<T>(part: T): Alternatives<T> {
  return { count: 1, pick: (_, parts) => void parts.push(part) };
}

function product<T>(factors: Alternatives<T>[]): Alternatives<T> {
  const count = factors.reduce((total, factor) => total * factor.count, 1);
  const pick = (index: number, parts: (T | string)[]): void => {
    let stride = count;
    for (const factor of factors) {
      stride /= factor.count;
      factor.pick(Math.floor(index / stride) % factor.count, parts);
    }
  };
  return { count, pick };
}

/** Joins the lists as a balanced tree, so that finding a word takes logarithmic time. */
function sum<T>(terms: Alternatives<T>[]): Alternatives<T> {
  if (terms.length === 1) return terms[0] as Alternatives<T>;
  const middle = terms.length >> 1;
  const front = sum(terms.slice(0, middle));
  const back = sum(terms.slice(middle));
  return {
    count: front.count + back.count,
    pick: (index, parts) => (index < front.count ? front.pick(index, parts) : back.pick(index - front.count, parts)),
  };
}

function range<T>(text: string): Alternatives<T> | undefined {
  const match = /^(?:([-+]?\d{1,19})\.\.([-+]?\d{1,19})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.[-+]?(\d{1,19}))?$/.exec(text);
  if (!match) return undefined;
  const [, from = "", to = "", firstLetter, lastLetter, stride = "1"] = match;
  const first = BigInt(firstLetter?.charCodeAt(0) ?? from);
  const last = BigInt(lastLetter?.charCodeAt(0) ?? to);
  const step = (BigInt(stride) || 1n) * (last < first ? -1n : 1n);
  const width = /^-?0\d/.test(from) || /^-?0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const show = (value: bigint): string => {
    if (firstLetter) return String.fromCharCode(Number(value));
    return value < 0n ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  };
  return {
    count: Number((last - first) / step) + 1,
    pick: (index, parts) => void parts.push(show(first + BigInt(index) * step)),
  };
}
