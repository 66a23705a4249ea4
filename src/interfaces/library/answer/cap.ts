import { guessFormat } from "../../../bash/text/guess-format.js";
import { charBoundary, endedLine } from "../../../bash/text/text.js";
import { describeJson } from "../../../tools/commands/json-shape.js";
import type { Pages } from "./capture.js";
import { commandFor, partEnd, remainingParts } from "./remaining-parts.js";

export interface Overflow {
  stdout: string;
  stderr: string;
  /** `[exit N]`, or nothing. */
  status: string;
  maxChars: number;
  /** The caps of later calls: by default, and the most that one may ask for. Absent for binary data. */
  later: { maxChars: number; maxRequested: number | undefined } | undefined;
  /** Saves a whole stream and gives its path, if there is room. */
  save(stream: "stdout" | "stderr"): string | undefined;
}

const maxShapeChars = 600;
/** Past these, filtering is the better advice, and sooner for JSON than for a document. */
const maxParts = { json: 4, other: 15 };
/** Counting the lines of more would hold up the answer. */
const maxCountedChars = 8 * 1024 * 1024;

/** A help page is never shortened to less than this. */
const minPageChars = 300;
const sharingNotice = "[Help was shortened to fit. In a call of its own, a page says more.]\n";

/** The same stdout within `maxChars`, with its help pages sharing the room, if that can be done. */
export function shortenPages(stdout: string, pages: Pages, maxChars: number): string | undefined {
  const shortestFirst = [...pages].sort(([left], [right]) => left.length - right.length);
  const others = shortestFirst.reduce((length, [page]) => length - page.length, stdout.length);
  let room = maxChars - sharingNotice.length - others - 1;
  if (pages.size === 0 || room < minPageChars * pages.size) return undefined;
  let text = endedLine(stdout);
  for (const [at, [page, shorten]] of shortestFirst.entries()) {
    const share = Math.floor(room / (pages.size - at));
    const shown = page.length <= share ? page : shorten(share);
    text = text.replace(page, () => shown);
    room -= shown.length;
  }
  return text.length + sharingNotice.length <= maxChars ? text + sharingNotice : undefined;
}

/** Output that passes the cap, as the start of stdout, a notice, the end of stderr and the status. */
export function cutToFit({ stdout, stderr, status, maxChars, later, save }: Overflow): string {
  const room = maxChars - status.length;
  const outPath = stdout === "" ? undefined : save("stdout");
  const errors = endOf(endedLine(stderr), Math.max(Math.floor(room / 3), room - stdout.length - 1), () =>
    save("stderr"),
  );
  const text = startOf(stdout, room - errors.length, outPath, later) + errors + status;
  // A cap too small even for the notices keeps the end, where the status is.
  return lastChars(text, maxChars);
}

function startOf(stdout: string, room: number, path: string | undefined, later: Overflow["later"]): string {
  if (stdout.length < room || stdout === "") return endedLine(stdout);
  const notices = noticesFor(stdout, path, room, later);
  // The notice tells where the shown part ends, and its length decides that.
  for (const noticeAt of notices) {
    const least = noticeAt === notices[0] ? room / 2 : 0;
    for (let space = room - 1; space >= least; ) {
      const end = partEnd(stdout, 0, space);
      const notice = noticeAt(end);
      if (end + 1 + notice.length <= room) return endedLine(stdout.slice(0, end)) + notice;
      space = Math.min(space - 1, room - 1 - notice.length);
    }
  }
  return endedLine(stdout.slice(0, partEnd(stdout, 0, Math.max(0, room - 1))));
}

/** Ever shorter ways to say what was cut, given where the shown part ends. */
function noticesFor(
  stdout: string,
  path: string | undefined,
  room: number,
  later: Overflow["later"],
): ((end: number) => string)[] {
  const lines = stdout.length > maxCountedChars ? 0 : countLines(stdout);
  const size = `${stdout.length} chars${lines > 1 ? ` in ${lines} lines` : ""}`;
  const fixed = (texts: string[]): (() => string)[] => texts.map((text) => () => text);
  if (!path)
    return fixed([`[Output cut: ${size}, and no room to save them. Print less, or free space with rm.]\n`, "[cut]\n"]);
  const shape = describeJson(stdout, path, Math.min(maxShapeChars, Math.floor(room / 3)));
  const guess = shape ? undefined : guessFormat(stdout);
  const advice = shape ?? (guess && `It looks like ${guess.description}. Use grep, or try: ${guess.overview} ${path}`);
  const saved = `[Output cut. All ${size} are saved in ${path}]\n`;
  const filtering = `${saved}${advice ?? "Use grep, tail or sed -n on that file."}\n`;
  const withParts = (end: number): string => {
    const reading = later && howToReadOn(stdout, end, path, later, shape ? maxParts.json : maxParts.other);
    return reading ? `${saved}${advice ? `${advice}\n` : ""}${reading}\n` : filtering;
  };
  return [withParts, ...fixed([filtering, `[cut: ${path}]\n`, "[cut]\n"])];
}

function howToReadOn(
  stdout: string,
  end: number,
  path: string,
  { maxChars, maxRequested = 0 }: NonNullable<Overflow["later"]>,
  most: number,
): string | undefined {
  const left = stdout.length - end;
  const all = (): string => commandFor(stdout, end, stdout.length, path);
  if (left <= maxChars) return `The rest:\n${all()}`;
  if (left <= maxRequested) return `The rest, with "maxChars": ${left}:\n${all()}`;
  const parts = remainingParts(stdout, end, path, Math.max(maxChars, maxRequested), most);
  const asking = maxRequested > maxChars ? ` with "maxChars": ${maxRequested}` : "";
  return parts && `The rest, one call each${asking}, which you can send together:\n${parts.join("\n")}`;
}

function endOf(stderr: string, room: number, save: () => string | undefined): string {
  if (stderr.length <= room) return stderr;
  const path = save();
  const notice = `[stderr cut to its end${path ? `; all ${stderr.length} chars are in ${path}` : ""}]\n`;
  if (notice.length > room / 2) return `…${lastChars(stderr, room - 1)}`;
  const tail = lastChars(stderr, room - notice.length);
  const lineStart = tail.indexOf("\n") + 1;
  return notice + (lineStart < tail.length / 4 ? tail.slice(lineStart) : tail);
}

function lastChars(text: string, count: number): string {
  const start = Math.max(0, text.length - count);
  return text.slice(charBoundary(text, start) === start ? start : start + 1);
}

function countLines(text: string): number {
  let count = text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
