import { ShellError } from "../../runtime/errors.js";
import { controlEscapes } from "../../text/escapes.js";
import { preview } from "../../text/text.js";

export interface DumpFormat {
  /** Bytes in each value. */
  size: number;
  /** Columns for each value, without the space before it. */
  width: number;
  /** Whether the line ends with its bytes as text. */
  showsText: boolean;
  render(bytes: Buffer, at: number): string;
}

const controlNames =
  "nul soh stx etx eot enq ack bel bs ht nl vt ff cr so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc fs gs rs us sp".split(
    " ",
  );
const escapeNames = new Map([..."abfnrtv"].map((letter) => [controlEscapes[letter], `\\${letter}`])).set("\0", "\\0");
const sizeNames: Record<string, number> = { C: 1, S: 2, I: 4, L: 8, "": 4 };

function named(byte: number): string {
  const low = byte & 0x7f;
  return controlNames[low] ?? (low === 0x7f ? "del" : String.fromCharCode(low));
}

function escaped(byte: number): string {
  const char = String.fromCharCode(byte);
  return escapeNames.get(char) ?? (byte >= 0x20 && byte < 0x7f ? char : byte.toString(8).padStart(3, "0"));
}

/** A list of types such as `x1z` or `cu2`. */
export function parseFormats(types: string): DumpFormat[] {
  return [...types.matchAll(/(?:([ac])|([doux])([1248CSIL]?))(z?)|.+/gs)].map(([whole, text, kind, size = "", z]) => {
    const showsText = z === "z";
    if (kind) return { ...integerFormat(kind, sizeNames[size] ?? Number(size)), showsText };
    const name = text === "a" ? named : escaped;
    if (text) return { size: 1, width: 3, showsText, render: (bytes, at) => name(bytes[at] as number) };
    throw new ShellError(`unsupported type ${preview(whole)}`, { hint: "Use a, c, or d, o, u or x with a size: x1" });
  });
}

function integerFormat(kind: string, size: number): Omit<DumpFormat, "showsText"> {
  const radix = kind === "x" ? 16 : kind === "o" ? 8 : 10;
  const range = 1n << BigInt(8 * size);
  const width = (kind === "d" ? -range / 2n : range - 1n).toString(radix).length;
  const read = (bytes: Buffer, at: number): number | bigint => {
    if (size === 8) return kind === "d" ? bytes.readBigInt64LE(at) : bytes.readBigUInt64LE(at);
    return kind === "d" ? bytes.readIntLE(at, size) : bytes.readUIntLE(at, size);
  };
  return {
    size,
    width,
    render: (bytes, at) =>
      read(bytes, at)
        .toString(radix)
        .padStart(radix === 10 ? 0 : width, "0"),
  };
}

/** The column of text beside a dump. */
export function printableText(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[^ -~]/g, ".");
}
