import type { Budget } from "../runtime/budget.js";
import { after, type Maybe, repeat } from "../runtime/maybe.js";
import { charBoundary, pieceSize } from "../text/text.js";
import { joinedInTurns } from "./pieces.js";
import type { Input } from "./streams.js";

/** The rest of the input, up to `valueSize`. */
export function readAll(input: Input, budget: Budget): Maybe<string> {
  let all = "";
  const keep = (text: string | undefined): Maybe<boolean> => {
    if (text === undefined) return false;
    budget.checkSize(all.length + text.length);
    all += text;
    return after(budget.tick(), () => true);
  };
  return after(
    repeat(() => after(input.read(budget), keep)),
    () => joinedInTurns(all, budget),
  );
}

/** The next piece of at most 64 K characters. It ticks the budget. */
export function readChunk(input: Input, budget: Budget): Maybe<string | undefined> {
  return readUpTo(input, budget, chunkEnd);
}

const chunkEnd = (text: string): number => (text.length <= pieceSize ? text.length : charBoundary(text, pieceSize));

function readUpTo(input: Input, budget: Budget, endOf: (text: string) => number): Maybe<string | undefined> {
  return after(budget.tick(), () =>
    after(input.read(budget), (text) => {
      if (text === undefined) return text;
      const end = endOf(text);
      if (end === text.length) return text;
      input.unread(text.slice(end));
      return text.slice(0, end);
    }),
  );
}

/**
 * The next run of whole lines, each with its terminator; only the input's last line may lack one.
 * A command that stops in the middle of a block can `unread` the rest.
 */
export function readBlock(input: Input, budget: Budget, terminator = "\n"): Maybe<string | undefined> {
  let block = "";
  // What is given back stays in one piece, so that the blocks of a file are never copied.
  const linesEnd = (text: string): number => text.lastIndexOf(terminator, pieceSize - 1) + 1 || chunkEnd(text);
  const keep = (chunk: string | undefined): boolean => {
    if (chunk === undefined) return false;
    budget.checkSize(block.length + chunk.length);
    block += chunk;
    return !chunk.endsWith(terminator);
  };
  return after(
    repeat(() => after(readUpTo(input, budget, linesEnd), keep)),
    () => (block === "" ? undefined : joinedInTurns(block, budget)),
  );
}

/** The lines of a block, without their terminators. */
export function splitLines(block: string, terminator = "\n"): string[] {
  const lines = block.split(terminator);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** The lines of a block, each with its terminator if it has one. */
export function linesWithEnds(block: string, terminator = "\n"): string[] {
  const lines: string[] = [];
  for (let start = 0, end = 0; start < block.length; start = end) {
    end = block.indexOf(terminator, start) + 1 || block.length;
    lines.push(block.slice(start, end));
  }
  return lines;
}

export async function* chunks(input: Input, budget: Budget): AsyncGenerator<string> {
  for (let chunk = await readChunk(input, budget); chunk !== undefined; chunk = await readChunk(input, budget)) {
    yield chunk;
  }
}

export async function* blocks(input: Input, budget: Budget, terminator = "\n"): AsyncGenerator<string> {
  const next = (): Maybe<string | undefined> => readBlock(input, budget, terminator);
  for (let block = await next(); block !== undefined; block = await next()) yield block;
}
