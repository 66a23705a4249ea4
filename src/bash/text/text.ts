import { isAscii as areAscii, isUtf8, transcode } from "node:buffer";

/**
 * Everything in pipes, files and variables is a string. A byte that is not part of valid UTF-8 is
 * held as the lone surrogate U+DC00 + byte, so binary data makes the round trip unchanged and
 * ordinary text is never converted at all.
 */
const rawByteBase = 0xdc00;

/** As much text as one native operation can take without stalling the host. */
export const pieceSize = 64 * 1024;

/** Moves a cut back to a place where working on the two sides gives the same result as working on the whole. */
export type Cut = (text: string, index: number) => number;

/** Changes a text piece by piece without yielding, which keeps V8 from running out of room. See also `pieces.ts`. */
export function inPieces(text: string, change: (piece: string, start: number) => string, cut = charBoundary): string {
  if (text.length <= pieceSize) return change(text, 0);
  let result = "";
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = cut(text, start + pieceSize);
    result += flatten(change(text.slice(start, end), start));
  }
  return result;
}

/** Cuts text into pieces that are quick to work on, never within a character. */
export function piecesOf(text: string): string[] {
  return Array.from({ length: Math.ceil(text.length / pieceSize) }, (_, index) =>
    text.slice(charBoundary(text, index * pieceSize), charBoundary(text, (index + 1) * pieceSize)),
  );
}

export function rawByte(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : rawByteBase + byte);
}

/** The byte that a code point stands for, if it is a raw one. */
export function rawByteValue(point: number): number | undefined {
  return point >= rawByteBase + 0x80 && point <= rawByteBase + 0xff ? point - rawByteBase : undefined;
}

export function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

export function fromBytes(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (isUtf8(bytes)) return fromUtf8(bytes);
  const units = new Uint16Array(bytes.length);
  let count = 0;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at] as number;
    const next = at + 1 < bytes.length ? (bytes[at + 1] as number) : 0;
    // One mask tests for a lead byte and a continuation. Branching on the high bit would mispredict in binary data.
    const point = (((lead << 8) | next) & 0xc0c0) === 0xc080 ? codePointAt(bytes, at) : -1;
    if (point < 0) {
      units[count++] = lead | (rawByteBase & -(lead >> 7));
      at++;
      continue;
    }
    if (point > 0xffff) units[count++] = 0xd7c0 + (point >> 10);
    units[count++] = point > 0xffff ? 0xdc00 + (point & 0x3ff) : point;
    at += utf8Width(point);
  }
  return Buffer.from(units.buffer, 0, count * 2).toString("utf16le");
}

function fromUtf8(bytes: Buffer): string {
  if (bytes.length <= 1024) return bytes.toString();
  if (areAscii(bytes)) return bytes.toString("latin1");
  // This is 3 to 12 times as quick as V8's decoder, but would double the memory that a long text needs.
  return bytes.length <= 8 * pieceSize ? transcode(bytes, "utf8", "utf16le").toString("utf16le") : bytes.toString();
}

/** The character whose UTF-8 form starts here, or -1. */
function codePointAt(bytes: Buffer, at: number): number {
  const lead = bytes[at] as number;
  if (lead < 0xc2 || lead > 0xf4) return -1;
  const width = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let point = lead & (0x7f >> width);
  for (let offset = 1; offset < width; offset++) {
    const next = bytes[at + offset] ?? 0;
    if ((next & 0xc0) !== 0x80) return -1;
    point = (point << 6) | (next & 0x3f);
  }
  const isSurrogate = point >= 0xd800 && point <= 0xdfff;
  return utf8Width(point) === width && point <= 0x10ffff && !isSurrogate ? point : -1;
}

function utf8Width(point: number): number {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

export function toBytes(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  if (text.length > pieceSize + 1) return Buffer.concat(piecesOf(text).map(toBytes));
  const copy = Buffer.from(text, "utf16le");
  const units = new Uint16Array(copy.buffer, copy.byteOffset, text.length);
  const bytes = Buffer.allocUnsafe(3 * units.length);
  let count = 0;
  for (let at = 0; at < units.length; at++) {
    const unit = units[at] as number;
    // ASCII or a raw byte, in one test.
    if ((unit ^ (rawByteBase & -((unit >> 7) & 1))) <= 0xff) {
      bytes[count++] = unit;
      continue;
    }
    const point = unit < 0xd800 ? unit : (text.codePointAt(at) as number);
    const width = utf8Width(point);
    bytes[count++] = (0xf00 >> width) | (point >> (6 * (width - 1)));
    for (let shift = 6 * (width - 2); shift >= 0; shift -= 6) bytes[count++] = 0x80 | ((point >> shift) & 0x3f);
    if (width === 4) at++;
  }
  return bytes.subarray(0, count);
}

/** One byte at each index. ASCII text is its own byte string. */
export function toByteString(text: string): string {
  return isAscii(text) ? text : toBytes(text).toString("latin1");
}

export function fromByteString(bytes: string): string {
  return isAscii(bytes) ? bytes : fromBytes(Buffer.from(bytes, "latin1"));
}

export function byteLength(text: string): number {
  // Node would count three bytes for each raw one.
  if (text.isWellFormed()) return Buffer.byteLength(text);
  return piecesOf(text).reduce((length, piece) => length + toBytes(piece).length, 0);
}

/** Turns raw bytes that together form a character, as after `printf '\xc3'; printf '\xa9'`, into that character. */
export function joinRawBytes(text: string): string {
  if (text.isWellFormed()) return text;
  if (text.length <= pieceSize) return mayJoin.test(text) ? fromBytes(toBytes(text)) : text;
  return joinable.test(text) ? inPieces(text, joinRawBytes, rawByteBoundary) : text;
}

/** Raw bytes that are the UTF-8 form of a character. Binary data that was read from bytes has none. */
const joinable =
  /[\udcc2-\udcdf][\udc80-\udcbf]|(?:\udce0[\udca0-\udcbf]|[\udce1-\udcec\udcee\udcef][\udc80-\udcbf]|\udced[\udc80-\udc9f]|(?:\udcf0[\udc90-\udcbf]|[\udcf1-\udcf3][\udc80-\udcbf]|\udcf4[\udc80-\udc8f])[\udc80-\udcbf])[\udc80-\udcbf]/;
/** `joinable`, or half of a surrogate pair, which JSON can hold and which becomes raw bytes. */
const mayJoin = new RegExp(`${joinable.source}|[\\ud800-\\udc7f\\udd00-\\udfff]`);

/** Where a character starts whose other bytes are yet to come, or else the end. */
export function wholeCharactersEnd(bytes: Buffer): number {
  const leads = [0xc0, 0xe0, 0xf0];
  const back = leads.findIndex((lead, index) => (bytes.at(-1 - index) ?? 0) >= lead);
  return bytes.length - (back + 1);
}

/** As `charBoundary`, but it also keeps together the raw bytes that may form a character. */
export function rawByteBoundary(text: string, index: number): number {
  for (let at = index; at > index - 4; at--) {
    const byte = rawByteValue(text.charCodeAt(at));
    if (byte === undefined || byte >= 0xc0) return charBoundary(text, at);
  }
  return index;
}

/** The reverse of `joinRawBytes`: each byte becomes a character of its own, as the C locale sees text. */
export function splitIntoBytes(text: string): string {
  if (isAscii(text)) return text;
  const units = new Uint16Array(toBytes(text));
  for (let at = 0; at < units.length; at++)
    if ((units[at] as number) >= 0x80) units[at] = rawByteBase + (units[at] as number);
  return Buffer.from(units.buffer).toString("utf16le");
}

/** Whether the variables choose the C locale. */
export function isByteLocale(variable: (name: string) => string | undefined): boolean {
  const locale = variable("LC_ALL") || variable("LC_CTYPE");
  return locale === "C" || locale === "POSIX";
}

const surrogate = /[\ud800-\udfff]/;
/** Raw bytes are low surrogates, so a text without a high surrogate has no pair. */
const firstHalf = /[\ud800-\udbff]/;

/** Whether each string index is one character. */
export function isSingleUnit(text: string): boolean {
  return !firstHalf.test(text);
}

function isPair(first: number, second: number): boolean {
  return (first & 0xfc00) === 0xd800 && (second & 0xfc00) === 0xdc00;
}

/** The string index that lies `count` characters after `from`. */
function advance(text: string, from: number, count: number): number {
  let at = from;
  let left = count;
  while (left > pieceSize && at < text.length) {
    const end = charBoundary(text, at + pieceSize);
    left -= charsInPiece(text.slice(at, end));
    at = end;
  }
  for (; left > 0 && at < text.length; left--) at = nextChar(text, at);
  return at;
}

export function charLength(text: string): number {
  if (isSingleUnit(text)) return text.length;
  let count = 0;
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = charBoundary(text, at + pieceSize);
    count += charsInPiece(text.slice(at, end));
  }
  return count;
}

let scratch: { bytes: Buffer; units: Uint16Array } | undefined;

/** Reading a typed array is several times quicker than `charCodeAt` on the many kinds of string that come here. */
function charsInPiece(piece: string): number {
  if (!scratch) {
    const units = new Uint16Array(pieceSize);
    scratch = { units, bytes: Buffer.from(units.buffer) };
  }
  const { bytes, units } = scratch;
  let count = piece.length;
  bytes.write(piece, "utf16le");
  for (let at = 1; at < piece.length; at++) if (isPair(units[at - 1] as number, units[at] as number)) count--;
  return count;
}

/** `slice` by characters, for positions that are not negative. */
export function sliceChars(text: string, start: number, end = Number.POSITIVE_INFINITY): string {
  if (isSingleUnit(text.slice(0, end))) return text.slice(start, end);
  const from = advance(text, 0, start);
  return end >= text.length ? text.slice(from) : text.slice(from, advance(text, from, end - start));
}

/** The index after the character at this one. */
export function nextChar(text: string, index: number): number {
  return index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
}

/** The index itself, or the one before it where a cut would split a character. */
export function charBoundary(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** The end of a piece, moved back so that an escape `mark` stays with the character after it. */
export function pairBoundary(text: string, index: number, mark: string, start = index - pieceSize): number {
  const end = charBoundary(text, index);
  let first = end;
  while (first > start && text[first - 1] === mark) first--;
  return end - ((end - first) % 2);
}

/** A character whose other case is several characters, such as ß, stays as it is. */
export function changeCase(text: string, upper: boolean): string {
  if (text.length > pieceSize) return inPieces(text, (piece) => changeCase(piece, upper));
  const convert = (part: string): string => (upper ? part.toUpperCase() : part.toLowerCase());
  const whole = convert(text);
  if (whole.length === text.length) return whole;
  return text.replace(/./gsu, (char) => (convert(char).length === char.length ? convert(char) : char));
}

/** Byte order, as in the C.UTF-8 locale. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  if (!surrogate.test(left) && !surrogate.test(right)) return left < right ? -1 : 1;
  let at = 0;
  // A start that is the same in both need not be encoded.
  for (let end = pieceSize; end < left.length && left.slice(at, end) === right.slice(at, end); end += pieceSize)
    at = end;
  const rest = (text: string): Buffer => toBytes(text.slice(Math.max(0, at - 1), at + pieceSize + 4));
  return Buffer.compare(rest(left), rest(right));
}

/** A value as it is shown in an error: quoted, escaped and short. */
export function preview(value: string, maxLength = 60): string {
  return JSON.stringify(value.length > maxLength ? `${value.slice(0, charBoundary(value, maxLength))}…` : value);
}

/** Makes V8 store a string that was built by `+=` as one block. Until then each piece costs dozens of bytes. */
export function flatten(text: string): string {
  Buffer.byteLength(text);
  return text;
}

const copiedPerAppend = 32;

/**
 * For a string that has just been appended to. V8 keeps it as a tree of pieces, many times its size. Flattening it at
 * these odds keeps both that waste and the time linear, however many strings grow at once.
 */
export function compacted(text: string): string {
  return text.length > copiedPerAppend && Math.random() * text.length < copiedPerAppend ? flatten(text) : text;
}

/** The text with a final newline, unless it is empty. */
export function endedLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}
