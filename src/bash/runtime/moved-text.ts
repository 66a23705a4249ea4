import type { Budget } from "./budget.js";
import { after, type Maybe, repeat } from "./maybe.js";

/** A long text as bytes, which move to a worker without a copy and stay out of its heap. */
export interface MovedText {
  bytes: ArrayBuffer;
  encoding: "latin1" | "utf16le";
}

/** Cloning a shorter text takes no time worth saving. */
export const longestCloned = 1024 * 1024;

export function moveText(text: string, budget: Budget): Maybe<MovedText> {
  const encoding = /[^\0-\xff]/.test(text) ? "utf16le" : "latin1";
  const width = encoding === "latin1" ? 1 : 2;
  const bytes = new ArrayBuffer(text.length * width);
  const buffer = Buffer.from(bytes);
  let at = 0;
  const copyPiece = (): Maybe<boolean> => {
    buffer.write(text.slice(at, at + longestCloned), at * width, encoding);
    at += longestCloned;
    return at < text.length && after(budget.tick(), () => true);
  };
  return after(repeat(copyPiece), () => ({ bytes, encoding }));
}

/** On the worker. */
export function textOf(text: string | MovedText): string {
  return typeof text === "string" ? text : Buffer.from(text.bytes).toString(text.encoding);
}
