// Taint tracking: which data derives from a call that failed, so that it is never written back. See docs/failures.md.

/** A call that failed, was cut off or was refused. */
export interface Failure {
  /** Names the call for the reader. */
  readonly label: string;
  /** Once its run is over, a failure taints nothing. */
  readonly run: { readonly isOver: boolean };
  /** The script has tested its status. */
  isHandled: boolean;
  /** It was not the last stage of its pipeline, so the pipeline's status does not show it. */
  isMasked?: boolean;
}

/** Says that some data derives from a failure. */
export interface Taint {
  readonly failure: Failure;
  /** Whether one line, word or element is unaffected by the failure, as the other items of a loop are. */
  readonly spares?: ((piece: string) => boolean) | undefined;
  /** The failed call only left its lines out of a stream, so what a filter makes of the other lines is still usable. */
  readonly isGap?: boolean;
  /** The array element that it is about. */
  readonly key?: number | string;
  /** That key derives from the failure too, and not only the element's value. */
  readonly isInKey?: boolean;
}

export type Taints = readonly Taint[];

/** A pipe, a file, a substitution's output or a variable. */
export interface Taintable {
  taints?: Taints | undefined;
}

/** One end of a pipe or file. */
export interface TaintedStream extends Taintable {
  /** The file behind it, which holds the taints in its place. */
  readonly origin?: (Taintable & { readonly content: string; readonly ending?: string }) | undefined;
  /** No command reads it back, as with `/dev/null` and the answer. */
  readonly isEnd?: boolean;
  /** The command that is reading the pipe. It is told of taints that are added later. */
  reader?: { absorb(taints: Taints): void } | undefined;
  /** The text last written, to tell where in a line a gap falls. */
  readonly lastWritten?: string;
}

/** More than the calls that a run may make by default. Past this, the remaining taints are merged into one. */
const maxTaints = 2000;
/** Only this much of a line or word is compared. */
const comparedChars = 500;

export function isLive({ failure }: Taint): boolean {
  return !failure.isHandled && !failure.run.isOver;
}

/** The taints that affect one line, word or element, without their `spares`. */
export function affecting(taints: Taints, piece: string): Taints {
  return whole(taints.filter(({ spares }) => !spares?.(piece)));
}

/** The same failures, sparing nothing. */
export function whole(taints: Taints): Taints {
  return [...new Set(taints.map(({ failure }) => failure))].map((failure) => ({ failure }));
}

/** The union, without the failures of runs that are over. */
export function joined(first: Taints | undefined, second: Taints): Taints {
  const all = [...new Set([...(first ?? []), ...second])].filter(({ failure }) => !failure.run.isOver);
  if (all.length <= maxTaints) return all;
  const live = all.filter(isLive);
  const last = live[maxTaints - 1];
  return last ? [...live.slice(0, maxTaints - 1), { failure: { ...last.failure } }] : live;
}

export function taintsOf(stream: TaintedStream): Taints | undefined {
  return (stream.origin ?? stream).taints;
}

/** Call it before the text is written, so that no reader meets the text first. */
export function taintStream(stream: TaintedStream, taints: Taints): void {
  if (stream.isEnd) return;
  const holder = stream.origin ?? stream;
  holder.taints = joined(holder.taints, taints);
  stream.reader?.absorb(taints);
}

/** Records the lines and words that a tainted command printed, to tell them from the other lines of the stream. */
export class TaintedText {
  private readonly pieces = new Set([""]);
  /** The line that the text begins or ends in the middle of. */
  private openLine: string;
  private size = 0;

  constructor(stream: TaintedStream) {
    const before = (stream.origin?.ending ?? stream.origin?.content ?? stream.lastWritten ?? "").slice(-comparedChars);
    this.openLine = before.slice(before.lastIndexOf("\n") + 1);
    this.keep(this.openLine);
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  add(text: string): void {
    this.size += text.length;
    if (this.isTooLong) return;
    const lines = (this.openLine + text).split(/[\n\0]/);
    for (const line of lines) this.keep(line);
    this.openLine = lines.at(-1) as string;
  }

  taintFor(failure: Failure): Taint {
    return { failure, spares: (piece) => !this.mayHold(piece), isGap: this.isEmpty && this.openLine === "" };
  }

  private get isTooLong(): boolean {
    return this.size > 64 * 1024;
  }

  private mayHold(piece: string): boolean {
    const plain = unquoted(piece);
    return (
      this.isTooLong ||
      this.pieces.has(plain.trim()) ||
      (this.openLine !== "" && plain.startsWith(unquoted(this.openLine)))
    );
  }

  private keep(line: string): void {
    for (const piece of [line, ...line.split(/[\s,;:|]+/)]) this.pieces.add(unquoted(piece).trim());
  }
}

/** Drops quotes and backslashes, as `read` and `xargs` may have done. */
function unquoted(piece: string): string {
  return piece
    .slice(0, 2 * comparedChars)
    .replace(/["'\\]/g, "")
    .slice(0, comparedChars);
}

/** The taints of a stream that was captured as text. Only its own lines and words can be spared. */
export function within(text: string, taints: Taints): Taints {
  return text.length > 4 * 1024 * 1024
    ? whole(taints)
    : among(() => [...text.split("\n"), ...text.split(/\s+/)], taints);
}

/** Narrows the taints to spare only these pieces, since any other was made by joining or changing them. */
export function among(pieces: () => readonly string[], taints: Taints): Taints {
  let known: Set<string> | undefined;
  const has = (piece: string): boolean => {
    known ??= new Set(pieces());
    return known.has(piece);
  };
  return taints.map(({ failure, spares }) => ({ failure, spares: spares && ((piece) => has(piece) && spares(piece)) }));
}
