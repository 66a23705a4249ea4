import { UsageError } from "../../runtime/errors.js";
import { mebi } from "../../runtime/limits.js";
import { isAscii, splitIntoBytes } from "../../text/text.js";

// On a byte string (`toByteString`), `slice`, `length` and `<` work on bytes as the GNU tools do.

/** The index itself, or the start of the UTF-8 character that it would split. */
export function byteBoundary(bytes: string, index: number): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes.charCodeAt(index - back);
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? index - back : index;
    if (!(byte >= 0x80)) break;
  }
  return index;
}

export function countOf(text: string, char: string, most = text.length): number {
  let count = 0;
  for (let at = text.indexOf(char); at >= 0 && count < most; at = text.indexOf(char, at + 1)) count++;
  return count;
}

/** One byte as `cat -v` shows it. */
export function caretNotation(char: string): string {
  const byte = char.charCodeAt(0);
  const low = byte & 0x7f;
  const shown = low < 0x20 || low === 0x7f ? `^${String.fromCharCode(low ^ 0x40)}` : String.fromCharCode(low);
  return byte > 0x7f ? `M-${shown}` : shown;
}

/** Splitting a longer line and joining it again would stall the host. */
const longestSplitLine = 8 * mebi;

/** A block of lines as a pattern sees it under `LC_ALL=C`. */
export function inByteLocale(block: string): string {
  if (isAscii(block) || Buffer.byteLength(block) <= longestSplitLine) return splitIntoBytes(block);
  throw new UsageError("with LC_ALL=C, a line that is not ASCII is at most 8 MiB", { hint: "Leave LC_ALL unset." });
}
