import { setImmediate } from "node:timers/promises";
import { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { charBoundary, fromBytes, toBytes } from "../../bash/text/text.js";

const stepSize = 1024 * 1024;

/** `fromBytes` in steps, for data that could stall the process. */
export function textOf(bytes: Uint8Array): Maybe<string> {
  return bytes.length <= stepSize ? fromBytes(bytes) : textInSteps(bytes);
}

async function textInSteps(bytes: Uint8Array): Promise<string> {
  let text = "";
  for (let start = 0; start < bytes.length; ) {
    if (start > 0) await setImmediate();
    let end = start + stepSize;
    // A step ends between characters.
    for (let extra = 0; extra < 3 && ((bytes[end] ?? 0) & 0xc0) === 0x80; extra++) end++;
    text += fromBytes(bytes.subarray(start, end));
    start = end;
  }
  return text;
}

/** `toBytes` in steps. */
export async function bytesOf(text: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let start = 0; start < text.length; ) {
    if (start > 0) await setImmediate();
    const end = charBoundary(text, start + stepSize);
    pieces.push(toBytes(text.slice(start, end)));
    start = end;
  }
  return joined(pieces);
}

/** `Buffer.concat` in steps. */
export async function joined(pieces: readonly Buffer[]): Promise<Buffer> {
  const whole = Buffer.allocUnsafe(pieces.reduce((total, { length }) => total + length, 0));
  const budget = new Budget();
  let at = 0;
  for (const piece of pieces) {
    at += piece.copy(whole, at);
    await budget.spend(piece.length);
  }
  return whole;
}
