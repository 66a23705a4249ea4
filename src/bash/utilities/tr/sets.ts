import { ShellError } from "../../runtime/errors.js";
import { controlEscapes } from "../../text/escapes.js";
import { preview, toByteString } from "../../text/text.js";

export const allBytes: readonly number[] = Array.from({ length: 256 }, (_, byte) => byte);

const longestSet = 64 * 1024;

const classes = new Map(
  Object.entries({
    alnum: /[0-9A-Za-z]/,
    alpha: /[A-Za-z]/,
    blank: /[ \t]/,
    cntrl: /[\0-\x1f\x7f]/,
    digit: /\d/,
    graph: /[!-~]/,
    lower: /[a-z]/,
    print: /[ -~]/,
    punct: /[!-/:-@[-`{-~]/,
    space: /[ \t-\r]/,
    upper: /[A-Z]/,
    xdigit: /[0-9A-Fa-f]/,
  }).map(([name, pattern]) => [name, allBytes.filter((byte) => pattern.test(String.fromCharCode(byte)))]),
);

const char = String.raw`\\(?:[0-3][0-7]{2}|[0-7]{1,2}|.)|.`;
const element = new RegExp(
  String.raw`\[:(?<name>\w*):\]|\[=(?<same>${char})=\]|\[(?<repeated>${char})\*(?<count>\d*)\]|(?<from>${char})(?:-(?<to>${char}))?`,
  "gs",
);

export interface ByteSet {
  bytes: number[];
  /** Where each `[:class:]` starts. */
  classStarts: Map<number, string>;
}

/** `fillTo` is the length that `[c*]` stretches the set to, where that form is allowed. */
export function parseSet(source: string, fillTo?: number): ByteSet {
  checkLength(source.length);
  const set: ByteSet = { bytes: [], classStarts: new Map() };
  const { bytes } = set;
  let fill: { at: number; byte: number } | undefined;
  for (const { groups: { name, same, repeated, count = "", from = "", to } = {} } of toByteString(source).matchAll(
    element,
  )) {
    if (name !== undefined) {
      set.classStarts.set(bytes.length, name);
      bytes.push(...classBytes(name));
    } else if (repeated === undefined) bytes.push(...rangeBytes(same ?? from, same ?? to ?? from));
    else if (Number(count) > 0) {
      const copies = Number.parseInt(count, count.startsWith("0") ? 8 : 10);
      checkLength(copies);
      bytes.push(...new Array<number>(copies).fill(byteOf(repeated)));
    } else if (fillTo === undefined || fill) throw new ShellError("[c*] may appear only once, in the second set");
    else fill = { at: bytes.length, byte: byteOf(repeated) };
    checkLength(bytes.length);
  }
  if (fill) bytes.splice(fill.at, 0, ...new Array<number>(Math.max((fillTo ?? 0) - bytes.length, 0)).fill(fill.byte));
  return set;
}

function checkLength(length: number): void {
  if (length > longestSet) throw new ShellError(`a set may hold at most ${longestSet} bytes`);
}

function classBytes(name: string): number[] {
  const bytes = classes.get(name);
  if (bytes) return bytes;
  throw new ShellError(`invalid character class ${preview(name)}`, {
    hint: `Use one of: ${[...classes.keys()].join(", ")}.`,
  });
}

function rangeBytes(from: string, to: string): number[] {
  if (byteOf(from) <= byteOf(to)) return allBytes.slice(byteOf(from), byteOf(to) + 1);
  throw new ShellError(`range-endpoints of '${from}-${to}' are in reverse collating sequence order`, {
    hint: "For a plain hyphen, put it last in the set.",
  });
}

function byteOf(spelling: string): number {
  if (spelling.length === 1) return spelling.charCodeAt(0);
  const body = spelling.slice(1);
  if (/^[0-7]/.test(body)) return Number.parseInt(body, 8);
  return ((/[abfnrtv]/.test(body) && controlEscapes[body]) || body).charCodeAt(0);
}
