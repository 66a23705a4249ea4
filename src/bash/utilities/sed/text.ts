import type { CaseChange, Replacement } from "../../pattern/replacement.js";
import { controlEscapes } from "../../text/escapes.js";
import { joinRawBytes, rawByte } from "../../text/text.js";

const escapes = /\\(d\d{1,3}|o[0-7]{1,3}|x[0-9a-fA-F]{1,2}|c[^\\]|.)/gsu;
const replacementTokens = new RegExp(`${escapes.source}|&|[^\\\\&]+`, "gsu");
const radixes: Readonly<Record<string, number>> = { d: 10, o: 8, x: 16 };

/** The character that an escape such as `\t`, `\x41` or `\cA` stands for. */
function escapedChar(body: string): string | undefined {
  const kind = body.charAt(0);
  if (body.length === 1) return "afnrtv".includes(kind) ? controlEscapes[kind] : undefined;
  if (kind === "c") return String.fromCharCode(body.toUpperCase().charCodeAt(1) ^ 0x40);
  const radix = radixes[kind];
  return radix ? rawByte(Number.parseInt(body.slice(1), radix) & 0xff) : undefined;
}

/** The other escapes are left for the pattern's own parser. */
export function decodePattern(source: string): string {
  return joinRawBytes(source.replace(escapes, (whole, body: string) => escapedChar(body) ?? whole));
}

export function decodeText(source: string): string {
  return joinRawBytes(source.replace(escapes, (_, body: string) => escapedChar(body) ?? body));
}

export function decodeReplacement(source: string): Replacement["parts"] {
  const parts: Replacement["parts"] = [];
  let text = "";
  const endText = (): void => {
    if (text !== "") parts.push(joinRawBytes(text));
    text = "";
  };
  for (const [token, body] of source.matchAll(replacementTokens)) {
    if (token !== "&" && !/^\\[\dULEul]$/.test(token)) {
      text += body === undefined ? token : (escapedChar(body) ?? body);
      continue;
    }
    endText();
    parts.push(body === undefined || body <= "9" ? Number(body ?? 0) : { change: body as CaseChange });
  }
  endText();
  return parts;
}

const listedBytes = Array.from({ length: 256 }, (_, byte) => {
  const char = String.fromCharCode(byte);
  const letter = [..."abfnrtv"].find((name) => controlEscapes[name] === char);
  if (letter || char === "\\") return `\\${letter ?? char}`;
  return byte >= 0x20 && byte < 0x7f ? char : `\\${byte.toString(8).padStart(3, "0")}`;
});

/** The `l` command's view of some bytes, in pieces. A width of 0 never wraps. */
export function* listing(bytes: Uint8Array, width: number): Generator<string> {
  let piece = "";
  let column = 0;
  for (const byte of bytes) {
    const shown = listedBytes[byte] as string;
    if (width > 0 && column + shown.length >= width) {
      piece += "\\\n";
      column = 0;
    }
    piece += shown;
    column += shown.length;
    if (piece.length < 64 * 1024) continue;
    yield piece;
    piece = "";
  }
  yield `${piece}$`;
}
