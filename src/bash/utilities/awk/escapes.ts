import { controlEscapes } from "../../text/escapes.js";
import { joinRawBytes, rawByte } from "../../text/text.js";
import { checkParsedSize } from "./values.js";

/** Decodes a string literal's body, or the value of `-v` or `-F`. */
export function decodeString(source: string): string {
  if (source.includes("\\")) checkParsedSize("a value with backslashes", source);
  const decoded = source.replace(/\\([0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,8}|.)/gs, (_, body: string) => {
    if (/^[0-7]/.test(body)) return rawByte(Number.parseInt(body, 8) & 0xff);
    if (body.length === 1) return "abfnrtv".includes(body) ? (controlEscapes[body] as string) : body.replace("\n", "");
    const code = Number.parseInt(body.slice(1), 16);
    return body[0] === "x" ? rawByte(code) : String.fromCodePoint(Math.min(code, 0x10ffff)).toWellFormed();
  });
  return joinRawBytes(decoded);
}
