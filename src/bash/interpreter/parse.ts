import { forEachChild, type ParsedScript, parse, type SyntaxNode, type WordPart } from "unbash";
import { ScriptSyntaxError } from "./errors.js";

/** A stretch of a script, for `$LINENO` and error messages. */
export interface ScriptRange {
  readonly source: ScriptText;
  readonly pos: number;
  readonly end: number;
}

const excerptLength = 100;
const openEnded = /^unterminated|^expected ('|command)/;

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** The text that a tree's positions point into. */
export class ScriptText {
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  lineAt(pos: number): number {
    this.lineStarts ??= lineStartsOf(this.text);
    let low = 0;
    for (let high = this.lineStarts.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] as number) <= pos) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  place({ pos, end }: { pos: number; end: number }): ScriptRange {
    return { source: this, pos, end };
  }

  /** The parser is tolerant, and each nested script keeps its own errors. */
  rejectErrors(script: ParsedScript): void {
    const [error] = script.errors ?? [];
    if (!error) return;
    const atEnd = error.message.startsWith("unterminated") || error.pos >= this.text.trimEnd().length;
    throw this.syntaxError(error.message, error.pos, atEnd && openEnded.test(error.message));
  }

  syntaxError(problem: string, at: number, incomplete = false): ScriptSyntaxError {
    const pos = Math.min(at, this.text.trimEnd().length);
    const start = Math.max(this.text.slice(0, pos).lastIndexOf("\n") + 1, pos - excerptLength / 2);
    const [excerpt = ""] = this.text.slice(start, start + excerptLength).split("\n");
    const hint = `  ${excerpt.toWellFormed().trimEnd()}\nNothing was run.${this.advice(problem)}`;
    return new ScriptSyntaxError(`line ${this.lineAt(pos)}: syntax error: ${problem}`, hint, incomplete);
  }

  private advice(problem: string): string {
    if (this.text.includes("\r\n")) return " The lines end in CRLF, and bash needs LF.";
    return /single quote|token '[()]'/.test(problem) ? ` Text with ' or ( ) needs "double quotes".` : "";
  }
}

/** Reads text as the body of a here-document, where only `$`, backquotes and backslashes are special. */
export function parseExpandable(text: string): { parts: readonly WordPart[]; source: ScriptText } {
  const source = new ScriptText(`:<<\x01\n${text}`);
  const script = parse(source.text);
  const command = script.commands[0]?.command;
  const [redirect] = command?.type === "Command" ? command.redirects : [];
  const parts = redirect?.type === "HereDoc" ? redirect.body.parts : undefined;
  source.rejectErrors(script);
  const value = text.replace(/\\([$`\\])|\\\n/g, "$1");
  return { parts: parts ?? [{ type: "Literal", pos: 0, end: text.length, text, value }], source };
}

export function* hereDocuments(node: SyntaxNode): Generator<SyntaxNode & { type: "HereDoc" }> {
  const pending = [node];
  for (const next of pending) {
    if (next.type === "HereDoc") yield next;
    else forEachChild(next, (child) => pending.push(child));
  }
}

/** Whether an interactive reader should ask for another line. */
export function isIncomplete(text: string): boolean {
  const script = parse(text);
  try {
    new ScriptText(text).rejectErrors(script);
  } catch (error) {
    return error instanceof ScriptSyntaxError && error.incomplete;
  }
  return /(?<!\\)(\\\\)*\\\n?$/.test(text) || [...hereDocuments(script)].some(({ closing }) => !closing);
}

/** A file saved on Windows runs as a clean one would. */
export function scriptText(content: string): string {
  const text = content.replace(/^\uFEFF/, "");
  return /^[^\n]*\r\n/.test(text) ? text.replaceAll("\r\n", "\n") : text;
}
