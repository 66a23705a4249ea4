// Taint tracking: which data derives from a call that failed, so that it is never written back. See docs/failures.md.

/** A call that failed, was cut off or was refused. */
export interface Failure {
  /** Names the call for the reader. */
  readonly label: string;
  /** Once its run is over, a failure taints nothing. */
  readonly run: { readonly isOver: boolean };
  /** The script has tested its status. */
  isHandled: boolean;
  /** A later stage of its pipeline decided the status in its place. */
  isMasked?: boolean;
}

/** Says that some data derives from a failure. */
export interface Taint {
  readonly failure: Failure;
  /** Whether one line, word or element of the data owes nothing to it, as the other items of a loop don't. */
  readonly spares?: ((piece: string) => boolean) | undefined;
  /** The failure only left something out of a stream, so a filter's output of the rest is sound too. */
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
  /** The command that is reading a pipe, to be told of taints that come later. */
  reader?: { absorb(taints: Taints): void } | undefined;
  /** The text last written, to tell where in a line a gap falls. */
  readonly lastWritten?: string;
}

/** Above the calls that one run may make by default, so that only a runaway loses the precision. */
const maxTaints = 2000;
/** Pieces are compared by this much of their start. */
const comparedChars = 500;

export function isLive({ failure }: Taint): boolean {
  return !failure.isHandled && !failure.run.isOver;
}

/** The taints that concern one piece of the data, as taints of all of that piece. */
export function affecting(taints: Taints, piece: string): Taints {
  return whole(taints.filter(({ spares }) => !spares?.(piece)));
}

export function whole(taints: Taints): Taints {
  return [...new Set(taints.map(({ failure }) => failure))].map((failure) => ({ failure }));
}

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

/** What a command printed to a stream while it was tainted. Until it prints, that is a gap. */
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

/** As `read` and `xargs` may leave a piece. */
function unquoted(piece: string): string {
  return piece
    .slice(0, 2 * comparedChars)
    .replace(/["'\\]/g, "")
    .slice(0, comparedChars);
}

/** For text that a stream has become: a piece is spared only if it still stands there as a line or word. */
export function within(text: string, taints: Taints): Taints {
  return text.length > 4 * 1024 * 1024
    ? whole(taints)
    : among(() => [...text.split("\n"), ...text.split(/\s+/)], taints);
}

/** The same taints, sparing none but these pieces: any other was made by joining or changing them. */
export function among(pieces: () => readonly string[], taints: Taints): Taints {
  let known: Set<string> | undefined;
  const has = (piece: string): boolean => {
    known ??= new Set(pieces());
    return known.has(piece);
  };
  return taints.map(({ failure, spares }) => ({ failure, spares: spares && ((piece) => has(piece) && spares(piece)) }));
}
