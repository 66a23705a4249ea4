import { setImmediate, setTimeout } from "node:timers/promises";
import type { Input } from "../../io/streams.js";
import type { Budget } from "../../runtime/budget.js";
import type { Maybe } from "../../runtime/maybe.js";
import { charBoundary, fromBytes, toBytes } from "../../text/text.js";
import { chunkBytes } from "./host.js";

/** A character takes at most three bytes for each of its string indices. */
export const chunkLength = Math.floor(chunkBytes / 3) - 1;
/** Input that has begun with this much is likely to go on, and waiting a moment for the rest saves running jq twice. */
const burstLength = 16_384;
const burstMs = 5;
const startBytes = 4096;
const end = new Uint8Array(0);
const notYet: unique symbol = Symbol("not yet");

/** An input of jq, in numbered chunks that are kept so that they can be read again. */
export class JqInput {
  private readonly chunks: Uint8Array[] = [];
  private ended = false;
  private read = false;
  /** A read that has started, and had no answer when the last chunk was closed. */
  private pending: Maybe<string | undefined> | typeof notYet = notYet;
  private readonly input: Input;

  constructor(input: Input, content?: string) {
    this.input = input;
    if (content === undefined) return;
    this.chunks.push(toBytes(content));
    this.ended = true;
  }

  /** The chunk if it has arrived; an empty one at the end. */
  chunk(index: number): Uint8Array | undefined {
    this.read = true;
    return this.chunks[index] ?? (this.ended ? end : undefined);
  }

  /** Enough of the text to tell what kind it is. */
  get start(): string {
    return fromBytes((this.chunks[0] ?? end).subarray(0, startBytes));
  }

  /** Lets go of a chunk that will not be read again. The first stays, for `start`. */
  forget(index: number): void {
    if (index > 0 && index < this.chunks.length) this.chunks[index] = end;
  }

  /** Waits for input, and makes a chunk of all that comes with it. Gives its size. */
  async fill(budget: Budget): Promise<number> {
    let text = "";
    let timeUp: Promise<typeof notYet> | undefined;
    while (text.length < chunkLength) {
      const reading = this.pending === notYet ? this.input.read(budget) : this.pending;
      if (text !== "" && reading instanceof Promise)
        timeUp ??= text.length < burstLength ? setImmediate(notYet) : setTimeout(burstMs, notYet);
      const piece = reading instanceof Promise ? await (timeUp ? Promise.race([reading, timeUp]) : reading) : reading;
      this.pending = piece === notYet ? reading : notYet;
      if (piece === notYet) break;
      if (piece === undefined) {
        this.ended = true;
        break;
      }
      const used = charBoundary(piece, chunkLength + 1 - text.length);
      text += piece.slice(0, used);
      if (used < piece.length) this.input.unread(piece.slice(used));
    }
    if (text !== "") this.chunks.push(toBytes(text));
    return text.length;
  }

  /** Undoes the reading ahead for a jq that never read, as after a syntax error. */
  giveBackIfUnread(): void {
    if (!this.read) this.input.unread(fromBytes(Buffer.concat(this.chunks)));
  }
}
