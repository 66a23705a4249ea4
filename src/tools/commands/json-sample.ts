import { endOfString, tryJson } from "../../bash/text/json.js";

/** These bound the time: a text up to `wholeSize` is parsed whole; of a longer one the start is parsed and more is counted. */
const wholeSize = 2 * 1024 * 1024;
const headSize = 256 * 1024;
const countedSize = 12 * 1024 * 1024;
const maxContainers = 400_000;
const maxDepth = 500;

export interface Sample {
  value: unknown;
  /** JSON Lines, or several documents, held as one array. */
  isStream: boolean;
  /** The true lengths of the containers that the sample cuts short, such as `5000`, or `5000+` if counting stopped. */
  lengths: Map<unknown, string>;
}

interface Container {
  closer: string;
  commas: number;
  isClosed: boolean;
}

interface Scan {
  /** Where each document ends. */
  ends: number[];
  /** The last place in the head that is between values, and the containers that are open there. */
  cut: number;
  openAtCut: Container[];
  /** Whether the scan reached the end. */
  isCounted: boolean;
}

/** As much of a JSON or JSON Lines text as shows its shape, or `undefined` if it is neither. */
export function sampleOf(text: string): Sample | undefined {
  if (!/^\s*[[{]/.test(text.slice(0, headSize))) return undefined;
  const whole = text.length <= wholeSize ? tryJson(text) : undefined;
  if (whole !== undefined) return { value: whole, isStream: false, lengths: new Map() };

  const found = scan(text);
  if (!found || (found.isCounted && text.slice(found.ends.at(-1)).trim() !== "")) return undefined;
  const { ends, cut, openAtCut, isCounted } = found;
  const documents = ends.filter((end) => end <= cut).map((end, at) => text.slice(ends[at - 1], end));
  if (documents.length === 0) {
    documents.push(
      text.slice(0, cut) +
        openAtCut
          .map(({ closer }) => closer)
          .reverse()
          .join(""),
    );
  }
  const values = tryJson(`[${documents.join(",")}]`) as unknown[] | undefined;
  if (!values) return undefined;
  if (ends.length > 1)
    return { value: values, isStream: true, lengths: new Map([[values, `${ends.length}${isCounted ? "" : "+"}`]]) };

  const lengths = new Map<unknown, string>();
  let open: unknown = values;
  for (const { commas, isClosed } of openAtCut) {
    open = Object.values(open ?? {}).at(-1);
    lengths.set(open, `${commas + 1}${isClosed ? "" : "+"}`);
  }
  return { value: values[0], isStream: false, lengths };
}

function scan(whole: string): Scan | undefined {
  const text = whole.slice(0, countedSize);
  const open: Container[] = [];
  const ends: number[] = [];
  let cut = 0;
  let openAtCut: Container[] | undefined;
  let at = 0;
  for (let containers = 0; at < text.length && containers < maxContainers; at++) {
    const char = text[at];
    if (at >= headSize) openAtCut ??= [...open];
    if (char === '"') at = endOfString(text, at);
    else if (char === "[" || char === "{") {
      if (open.push({ closer: char === "[" ? "]" : "}", commas: 0, isClosed: false }) > maxDepth) return undefined;
      containers++;
      if (!openAtCut) cut = at + 1;
    } else if (char === "," || char === "]" || char === "}") {
      const inner = char === "," ? open[open.length - 1] : open.pop();
      if (!inner) return undefined;
      if (char === ",") inner.commas++;
      else inner.isClosed = true;
      if (open.length === 0) ends.push(at + 1);
      if (!openAtCut) cut = char === "," ? at : at + 1;
    }
  }
  return { ends, cut, openAtCut: openAtCut ?? open, isCounted: at >= whole.length };
}
