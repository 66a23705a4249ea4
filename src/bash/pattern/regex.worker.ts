import { runBriefly, tooSlow } from "../runtime/guard.js";
import { serveTasks } from "../runtime/workers.js";
import { isEngineLimit, NativeSearcher } from "./engines.js";
import type { Replacement } from "./replacement.js";
import { offsetsOf, replaceEach, type ScanKind, type Searcher } from "./searcher.js";
import { type PatternSpec, programOf } from "./spec.js";

export type Query =
  | { kind: "test" }
  | { kind: "exec"; from: number }
  | { kind: "matchAll" }
  | { kind: "replace"; replacement: Replacement; limit: number }
  | { kind: ScanKind; terminator: string };

export interface RegexTask {
  spec: PatternSpec;
  text: string;
  query: Query;
}

/** Offsets, or a replacement's new text, go back in pieces: whole, they could outgrow the worker's heap. */
export type RegexPiece = Int32Array | string;

/** Whether anything matched, or the size that a replacement reached if that is past its limit. */
export type RegexOutcome = boolean | number;

/** A search that takes at most this many steps for each character is left to the native engine. */
const linearSteps = 10_000;
const offsetsPerPiece = 64 * 1024;
const charsPerPiece = 256 * 1024;
const mostKept = 64 * 1024 * 1024;

/** Sends the answer in pieces. */
class Answer {
  private offsets: number[] = [];
  private readonly send: (piece: RegexPiece) => void;

  constructor(send: (piece: RegexPiece) => void) {
    this.send = send;
  }

  push(...offsets: number[]): void {
    if (this.offsets.push(...offsets) >= offsetsPerPiece) this.flush();
  }

  flush(): void {
    this.write(Int32Array.from(this.offsets.splice(0)));
  }

  write(piece: RegexPiece): void {
    for (let at = 0; at < piece.length; at += charsPerPiece) this.send(piece.slice(at, at + charsPerPiece));
  }
}

let last: { key: string; searcher: NativeSearcher } | undefined;

function work(searcher: Searcher, text: string, query: Query, answer: Answer): RegexOutcome {
  switch (query.kind) {
    case "test":
      return searcher.test(text);
    case "exec":
    case "matchAll": {
      let match = searcher.exec(text, query.kind === "exec" ? query.from : 0);
      for (; match; match = query.kind === "exec" ? undefined : searcher.after(text, match)) {
        answer.push(...offsetsOf(match));
      }
      break;
    }
    case "replace":
      return replaceEach(searcher, text, query.replacement, query.limit, (piece) => answer.write(piece));
    default:
      searcher.scanInto(answer, query.kind, text, query.terminator);
  }
  answer.flush();
  return true;
}

function load(spec: PatternSpec): NativeSearcher {
  const key = JSON.stringify(spec);
  if (last?.key !== key) {
    const program = programOf(spec);
    last = { key, searcher: new NativeSearcher({ ...program, offsets: program.groupCount > 0 }) };
  }
  return last.searcher;
}

/**
 * Gives the native engine about the time that the automaton would need. Results are held back, since it may be
 * interrupted.
 */
function tryNative(
  native: NativeSearcher,
  text: string,
  query: Query,
): { ending: RegexOutcome; pieces: RegexPiece[] } | undefined {
  const pieces: RegexPiece[] = [];
  let size = 0;
  const keep = (piece: RegexPiece): void => {
    size += piece.length;
    if (size > mostKept) throw new RangeError("too much to keep");
    pieces.push(piece);
  };
  const ms = Math.ceil(10 + (native.weight * text.length) / 100_000 + text.length / 5000);
  const ending = runBriefly(() => work(native, text, query, new Answer(keep)), ms);
  return ending === tooSlow ? undefined : { ending, pieces };
}

serveTasks<RegexTask, RegexOutcome, RegexPiece>(({ spec, text, query }, send) => {
  const native = load(spec);
  /** Offsets or characters that the native engine sent before it gave up, which the automaton will make again. */
  let sent = 0;
  const sendFirst = (piece: RegexPiece): void => {
    send(piece);
    sent += piece.length;
  };
  const sendRest = (piece: RegexPiece): void => {
    if (piece.length > sent) send(piece.slice(sent));
    sent = Math.max(0, sent - piece.length);
  };
  try {
    const isSafe = native.bound(text.length) <= text.length * linearSteps || !native.linear;
    if (isSafe) return work(native, text, query, new Answer(sendFirst));
    const tried = tryNative(native, text, query);
    for (const piece of tried?.pieces ?? []) send(piece);
    if (tried) return tried.ending;
  } catch (error) {
    if (!isEngineLimit(error)) throw error;
  }
  if (!native.linear) throw new Error("the pattern is too large, or backtracks too deeply on this input");
  return work(native.linear, text, query, new Answer(sendRest));
});
