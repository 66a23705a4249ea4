import { isAscii } from "../../text/text.js";

/** What each byte becomes; -1 deletes it. */
export type ByteTable = Int16Array;

export function byteTable(convert: (byte: number) => number): ByteTable {
  return Int16Array.from({ length: 256 }, (_, byte) => convert(byte));
}

export function translateInPlace(bytes: Buffer, table: ByteTable): Buffer {
  const { length } = bytes;
  let count = 0;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  // Four bytes at a time, up to the first that is deleted.
  for (; count + 4 <= length; count += 4) {
    const word = view.getInt32(count, true);
    const first = table[word & 0xff] as number;
    const second = table[(word >>> 8) & 0xff] as number;
    const third = table[(word >>> 16) & 0xff] as number;
    const fourth = table[word >>> 24] as number;
    if ((first | second | third | fourth) < 0) break;
    view.setInt32(count, first | (second << 8) | (third << 16) | (fourth << 24), true);
  }
  for (let at = count; at < length; at++) {
    const byte = table[bytes[at] as number] as number;
    if (byte >= 0) bytes[count++] = byte;
  }
  return count === length ? bytes : bytes.subarray(0, count);
}

export function translate(bytes: string, table: ByteTable): string {
  return translateInPlace(Buffer.from(bytes, "latin1"), table).toString("latin1");
}

const upperCaseTable: ByteTable = byteTable((byte) => (byte >= 0x61 && byte <= 0x7a ? byte - 0x20 : byte));

/** Only ASCII letters change, as in the GNU tools that ignore case. */
export function upperCase(bytes: string): string {
  return isAscii(bytes) ? bytes.toUpperCase() : translate(bytes, upperCaseTable);
}
