import { guessFormat } from "../../bash/text/guess-format.js";
import { charBoundary, endedLine } from "../../bash/text/text.js";
import { describeJson } from "../../tools/commands/json-shape.js";
import type { Pages } from "./capture.js";

export interface Overflow {
  stdout: string;
  stderr: string;
  /** `[exit N]`, or nothing. */
  status: string;
  maxChars: number;
  /** Saves a whole stream and gives its path, if there is room. */
  save(stream: "stdout" | "stderr"): string | undefined;
}

const maxShapeChars = 600;
/** Counting the lines of more would hold up the answer. */
const maxCountedChars = 8 * 1024 * 1024;

/** A help page of less says too little. */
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
export function cutToFit({ stdout, stderr, status, maxChars, save }: Overflow): string {
  const room = maxChars - status.length;
  const outPath = stdout === "" ? undefined : save("stdout");
  const errors = endOf(endedLine(stderr), Math.max(Math.floor(room / 3), room - stdout.length - 1), () =>
    save("stderr"),
  );
  const text = startOf(stdout, room - errors.length, outPath) + errors + status;
  // A cap too small even for the notices keeps the end, where the status is.
  return lastChars(text, maxChars);
}

function startOf(stdout: string, room: number, path: string | undefined): string {
  if (stdout.length < room || stdout === "") return endedLine(stdout);
  const notice = noticesFor(stdout, path, room).find((text) => text.length < room) ?? "";
  const head = stdout.slice(0, charBoundary(stdout, Math.max(0, room - notice.length - 1)));
  const lineEnd = head.lastIndexOf("\n") + 1;
  return (lineEnd > head.length * 0.75 ? head.slice(0, lineEnd) : endedLine(head)) + notice;
}

/** Ever shorter ways to say what was cut. */
function noticesFor(stdout: string, path: string | undefined, room: number): string[] {
  const lines = stdout.length > maxCountedChars ? 0 : countLines(stdout);
  const size = `${stdout.length} chars${lines > 1 ? ` in ${lines} lines` : ""}`;
  if (!path)
    return [`[Output cut: ${size}, and no room to save them. Print less, or free space with rm.]\n`, "[cut]\n"];
  const shape = describeJson(stdout, path, Math.min(maxShapeChars, Math.floor(room / 3)));
  const guess = shape ? undefined : guessFormat(stdout);
  const advice =
    shape ??
    (guess
      ? `It looks like ${guess.description}. Use grep, or try: ${guess.overview} ${path}`
      : "Use grep, tail or sed -n on that file.");
  return [`[Output cut. All ${size} are saved in ${path}]\n${advice}\n`, `[cut: ${path}]\n`, "[cut]\n"];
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
