import type {
  ArithmeticExpansionPart,
  CommandExpansionPart,
  ParameterExpansionPart,
  ProcessSubstitutionPart,
  SimpleExpansionPart,
  Word,
  WordPart,
} from "unbash";
import { decodeEscapes } from "../../text/escapes.js";
import { parseExpandable, type ScriptText } from "../parse.js";

type ExpansionPart =
  | SimpleExpansionPart
  | ParameterExpansionPart
  | CommandExpansionPart
  | ArithmeticExpansionPart
  | ProcessSubstitutionPart;

interface TextPiece {
  readonly type: "text";
  readonly text: string;
  readonly quoted: boolean;
}

/** A word, flattened: quotes and backslashes are gone, and each piece knows whether it was quoted. */
export type WordPiece =
  | TextPiece
  | { readonly type: "expansion"; readonly part: ExpansionPart; readonly source: ScriptText; readonly quoted: boolean }
  | { readonly type: "tilde"; readonly variable: string; readonly text: string };

export const isBareText = (piece: WordPiece | undefined): piece is TextPiece => piece?.type === "text" && !piece.quoted;

/** An unquoted `$name`, which the text after it could make longer. */
export const isBareName = (piece: WordPiece | undefined): piece is WordPiece & { type: "expansion" } =>
  piece?.type === "expansion" && !piece.quoted && /^\$[A-Za-z_]/.test(piece.part.text);

/** Lets each `$name` take the letters and digits that follow it. A string stands for bare text. */
export function withLongestNames(parts: (WordPiece | string)[]): WordPiece[] {
  const pieces: WordPiece[] = [];
  for (const part of parts) {
    const piece = typeof part === "string" ? textPiece(part, false) : part;
    const last = pieces.at(-1);
    if (isBareName(last) && isBareText(piece)) {
      const [ending = ""] = /^\w*/.exec(piece.text) ?? [];
      pieces[pieces.length - 1] = { ...last, part: { ...last.part, text: last.part.text + ending } };
      if (ending !== piece.text) pieces.push(textPiece(piece.text.slice(ending.length), false));
    } else pieces.push(piece);
  }
  return pieces;
}

export function wordPieces(word: Word, source: ScriptText, quoted = false): WordPiece[] {
  if (word.parts) return partPieces(word.parts, source, quoted);
  return quoted || (word.text !== "" && !word.text.includes("\\"))
    ? [textPiece(word.value, quoted)]
    : withoutBackslashes(word.text);
}

/** The pieces of a here-document, or of anything else that expands like one. */
export function expandablePieces(text: string): WordPiece[] {
  if (!/[$`\\]/.test(text)) return [{ type: "text", text, quoted: true }];
  const { parts, source } = parseExpandable(text);
  return partPieces(parts, source, true);
}

function partPieces(parts: readonly WordPart[], source: ScriptText, quoted: boolean): WordPiece[] {
  const pieces: WordPiece[] = [];
  const add = (piece: WordPiece): void => {
    const last = pieces.at(-1);
    if (last?.type === "text" && piece.type === "text" && last.quoted === piece.quoted) {
      pieces[pieces.length - 1] = textPiece(last.text + piece.text, piece.quoted);
    } else pieces.push(piece);
  };
  for (const part of parts) {
    const flat = flatten(part, source, quoted);
    if (Array.isArray(flat)) flat.forEach(add);
    else add(flat);
  }
  return pieces;
}

const textPiece = (text: string, quoted: boolean): TextPiece => ({ type: "text", text, quoted });

function flatten(part: WordPart, source: ScriptText, quoted: boolean): WordPiece | WordPiece[] {
  switch (part.type) {
    case "Literal":
      return quoted ? textPiece(part.value, true) : withoutBackslashes(part.text);
    case "SingleQuoted":
      // Inside a here-document's `${x:-'$y'}`, single quotes are ordinary characters.
      return quoted ? expandablePieces(part.text) : textPiece(part.value, true);
    case "AnsiCQuoted":
      return textPiece(decodeEscapes(part.text.slice(2, -1), "ansi-c").text.replace(/\0.*/s, ""), true);
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length === 0 ? textPiece("", true) : partPieces(part.parts, source, true);
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion": {
      if (!part.parts) return quoted ? textPiece(part.text, true) : withoutBackslashes(part.text);
      const open = part.text.slice(0, part.type === "ExtendedGlob" ? 2 : 1);
      return [
        textPiece(open, quoted),
        ...partPieces(part.parts, source, quoted),
        textPiece(part.text.slice(-1), quoted),
      ];
    }
    default:
      return { type: "expansion", part, source, quoted };
  }
}

function withoutBackslashes(written: string): WordPiece[] {
  if (!written.includes("\\")) return written === "" ? [] : [textPiece(written, false)];
  // Odd places hold what followed a backslash.
  return written.split(/\\(.)/su).flatMap((text, place) => {
    const isEscaped = place % 2 === 1;
    return text === (isEscaped ? "\n" : "") ? [] : textPiece(text, isEscaped);
  });
}

const tildeVariables: Record<string, string> = { "~": "HOME", "~+": "PWD", "~-": "OLDPWD" };

/** Marks `~` at the start of a word, and in an assignment after each `:` too. */
export function withTildes(pieces: WordPiece[], isAssignment = false): WordPiece[] {
  if (!pieces.some((piece) => isBareText(piece) && piece.text.includes("~"))) return pieces;
  return pieces.flatMap((piece, index): WordPiece[] => {
    if (!isBareText(piece)) return [piece];
    const start = [index === 0 && "^", isAssignment && "(?<=:)"].filter(Boolean).join("|") || "(?!)";
    const end = [isAssignment ? "[/:]" : "/", index === pieces.length - 1 && "$"].filter(Boolean).join("|");
    return piece.text.split(new RegExp(`(?:${start})(~[-+]?)(?=${end})`)).map((text, place) => {
      const variable = place % 2 === 1 ? tildeVariables[text] : undefined;
      return variable ? { type: "tilde", variable, text } : { type: "text", text, quoted: false };
    });
  });
}

/** Splits at the first unquoted match of `separator`, if there is one. */
export function splitPieces(pieces: WordPiece[], separator: RegExp): [WordPiece[], string, WordPiece[]] | undefined {
  for (const [index, piece] of pieces.entries()) {
    const match = isBareText(piece) && separator.exec(piece.text);
    if (!match) continue;
    const before = { ...piece, text: piece.text.slice(0, match.index) };
    const rest = { ...piece, text: piece.text.slice(match.index + match[0].length) };
    return [[...pieces.slice(0, index), before], match[0], [rest, ...pieces.slice(index + 1)]];
  }
  return undefined;
}
