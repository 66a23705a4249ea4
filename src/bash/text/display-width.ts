import { eastAsianWidth } from "get-east-asian-width";

const unprintable = /[\p{Cc}\p{Cs}\p{Cn}\p{Zl}\p{Zp}]/u;
const zeroWidth = /(?!\xad)[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;

/** Each width plus 2, so that 0 is a character not yet met. */
const known = new Uint8Array(0x110000);

/** Terminal columns, as wcwidth(3): -1 for what cannot be printed. */
export function charWidth(point: number): number {
  if (known[point] === 0) {
    const char = String.fromCodePoint(point);
    known[point] = 2 + (unprintable.test(char) ? -1 : zeroWidth.test(char) ? 0 : eastAsianWidth(point));
  }
  return (known[point] as number) - 2;
}

/** Colour codes take no room. */
export function displayWidth(coloured: string): number {
  const text = coloured.includes("\x1b") ? coloured.replace(/\x1b\[[\d;]*m/g, "") : coloured;
  let width = 0;
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at) as number;
    if (point > 0xffff) at++;
    width += Math.max(charWidth(point), 0);
  }
  return width;
}
