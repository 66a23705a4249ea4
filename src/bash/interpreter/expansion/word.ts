import type { Word } from "unbash";
import { escapeGlob, hasGlobSyntax } from "../../pattern/glob.js";
import { enforce } from "../../runtime/limits.js";
import { after, afterIn, each, type Maybe, repeat } from "../../runtime/maybe.js";
import { joinRawBytes } from "../../text/text.js";
import { compileArithmetic } from "../arithmetic/compile.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { getScalar } from "../variables/access.js";
import { type Alternatives, parseBraces } from "./braces.js";
import { compileParameter, compileVariable, type ParameterPart } from "./parameter.js";
import {
  isBareName,
  isBareText,
  splitPieces,
  type WordPiece,
  withLongestNames,
  withTildes,
  wordPieces,
} from "./pieces.js";
import { type Escape, FieldSink, type List, TextSink, type WordSink } from "./sinks.js";
import { compileCommandSubstitution, compileProcessSubstitution } from "./substitution.js";

export type Expander<T> = (sh: ShellProcess) => Maybe<T>;

/** Expands part of a word into a sink. */
export type Emitter = (sh: ShellProcess, sink: WordSink) => Maybe<void>;

/** Expands a whole word into the fields of a command line. */
export type FieldEmitter = (sh: ShellProcess, sink: FieldSink) => Maybe<void>;

export function emitValue(sink: WordSink, value: string | List, quoted: boolean): Maybe<void> {
  if (typeof value !== "string") return sink.list(value, quoted);
  return quoted ? sink.quoted(value) : sink.unquoted(value);
}

/** An expansion that always gives one string. Most words are one of these alone, and then need no sink. */
function compileScalar(piece: WordPiece | undefined): Expander<string> | undefined {
  if (piece?.type !== "expansion") return undefined;
  const { part, source } = piece;
  switch (part.type) {
    case "CommandExpansion":
      return compileCommandSubstitution(part, source);
    case "ArithmeticExpansion": {
      const compute = compileArithmetic(part.text.startsWith("$[") ? part.text.slice(2, -1) : part.text.slice(3, -2));
      return (sh) => after(compute(sh), String);
    }
    case "SimpleExpansion":
      return compileVariable(part.text.slice(1));
    default:
      return undefined;
  }
}

/** `splitText` is for the word in `${x:-a b}`, whose own text is split too. */
function compilePiece(piece: WordPiece, splitText: boolean): Emitter {
  if (piece.type === "tilde") return (sh, sink) => sink.quoted(getScalar(sh, piece.variable) ?? piece.text);
  const { quoted } = piece;
  if (piece.type === "text") {
    const { text } = piece;
    return quoted || splitText ? (_, sink) => emitValue(sink, text, quoted) : (_, sink) => sink.literal(text);
  }
  const { part, source } = piece;
  const isPath = part.type === "ProcessSubstitution";
  const expand = isPath ? compileProcessSubstitution(part, source) : compileScalar(piece);
  if (!expand) return compileParameter(part as ParameterPart, source, quoted);
  const emit = (sink: WordSink, value: string): Maybe<void> => emitValue(sink, value, quoted || isPath);
  return (sh, sink) => afterIn(sink, expand(sh), emit);
}

export function compilePieces(pieces: WordPiece[], splitText = false): Emitter {
  const emitters = pieces.map((piece) => compilePiece(piece, splitText));
  const [only] = emitters;
  return only && emitters.length === 1 ? only : (sh, sink) => each(emitters, (emit) => emit(sh, sink));
}

function constantText(pieces: WordPiece[], protect?: Escape): string | undefined {
  let text = "";
  for (const piece of pieces) {
    if (piece.type !== "text") return undefined;
    text += protect && piece.quoted ? protect(piece.text, text) : piece.text;
  }
  return joinRawBytes(text);
}

/** One string, with no splitting and no pathnames. */
export function compileText(pieces: WordPiece[], protect?: Escape): Expander<string> {
  const constant = constantText(pieces, protect);
  if (constant !== undefined) return () => constant;
  const scalar = pieces.length === 1 && !protect && compileScalar(pieces[0]);
  if (scalar) return scalar;
  const emit = compilePieces(pieces);
  return (sh) => {
    const sink = new TextSink(sh, protect);
    return after(emit(sh, sink), () => sink.text);
  };
}

export function compileWordText(word: Word, source: ScriptText, protect?: Escape): Expander<string> {
  return compileText(withTildes(wordPieces(word, source)), protect);
}

export function compilePattern(word: Word, source: ScriptText): Expander<string> {
  return compileWordText(word, source, escapeGlob);
}

export function compileField(word: Word, source: ScriptText): FieldEmitter {
  const { text } = word;
  // Most words have nothing to expand, and a script that runs once spends much of its time on compiling them.
  return /^[\w%+,./:=@-]+$/.test(text) ? (_, sink) => sink.push(text) : compileFieldPieces(wordPieces(word, source));
}

function compileFieldPieces(pieces: WordPiece[]): FieldEmitter {
  const braces = parseBraces(pieces, compilePieces);
  if (braces) {
    const words = pieces.some((piece, at) => isBareName(piece) && touchesBrace(pieces[at + 1]))
      ? withNamesAcrossBraces(pieces)
      : braces;
    return (sh, sink) => emitBraces(sh, sink, words);
  }
  const marked = markTildes(pieces);
  const constant = constantText(marked);
  if (constant !== undefined && !isPattern(marked)) return (_, sink) => sink.push(constant);
  const [first] = marked;
  const scalar = marked.length === 1 && first?.type === "expansion" && first.quoted && compileScalar(first);
  if (scalar) return (sh, sink) => afterIn(sink, scalar(sh), pushField);
  const emit = compilePieces(marked);
  return (sh, sink) => afterIn(sink, emit(sh, sink), endWord);
}

function isPattern(constant: WordPiece[]): boolean {
  const mayBe = constant.some((piece) => isBareText(piece) && /[*?[(]/.test(piece.text));
  return mayBe && hasGlobSyntax(constantText(constant, escapeGlob) as string);
}

const pushField = (sink: FieldSink, field: string): void => sink.push(field);
const endWord = (sink: FieldSink): Maybe<void> => sink.endWord();

/** Bash expands `~` in any argument that looks like an assignment. */
function markTildes(pieces: WordPiece[]): WordPiece[] {
  const [first] = pieces;
  const split = first?.type === "text" && /^[A-Za-z_]\w*=.*~/.test(first.text) && splitPieces(pieces, /=/);
  if (!split) return withTildes(pieces);
  return [...split[0], { type: "text", text: "=", quoted: false }, ...withTildes(split[2], true)];
}

const touchesBrace = (piece: WordPiece | undefined): boolean => isBareText(piece) && /^[{},]/.test(piece.text);

/** Bash expands braces before it reads names, so `$a{1,2}` is `$a1 $a2`. Each such word is compiled as it is made. */
function withNamesAcrossBraces(pieces: WordPiece[]): Alternatives<Emitter> {
  const words = parseBraces(pieces, (stretch) => stretch) as Alternatives<WordPiece[]>;
  return {
    count: words.count,
    pick(index, emitters) {
      const parts: (WordPiece[] | string)[] = [];
      words.pick(index, parts);
      emitters.push(compilePieces(withLongestNames(parts.flat())));
    },
  };
}

function emitBraces(sh: ShellProcess, sink: FieldSink, braces: Alternatives<Emitter>): Maybe<void> {
  enforce(sh.budget.limits, "words", sink.fields.length + braces.count);
  const emit = (part: Emitter | string): Maybe<void> => (typeof part === "string" ? sink.quoted(part) : part(sh, sink));
  const finish = (): Maybe<void> => after(sink.endWord(), () => sh.budget.spend(32));
  let index = 0;
  return repeat(() => {
    const parts: (Emitter | string)[] = [];
    braces.pick(index, parts);
    return after(after(each(parts, emit), finish), () => ++index < braces.count);
  });
}

export function collectFields(emitters: readonly FieldEmitter[]): Expander<string[]> {
  return (sh) => {
    const sink = new FieldSink(sh);
    let start = 0;
    const expand = (emit: FieldEmitter): Maybe<void> => {
      sh.tracker?.endWord(sink.fields, start);
      start = sink.fields.length;
      return emit(sh, sink);
    };
    return after(each(emitters, expand), () => {
      sh.tracker?.endWord(sink.fields, start);
      return sink.fields;
    });
  };
}

/** Words as a command line or a `for` loop expands them. */
export function compileFields(words: readonly Word[], source: ScriptText): Expander<string[]> {
  return collectFields(words.map((word) => compileField(word, source)));
}
