import { byteLength, charBoundary } from "../../../bash/text/text.js";

/** A part that ends at a line's end must be this full, or it is cut within the line. */
const minFill = 0.75;

/**
 * The commands that print `text` from `start` on, as saved in `path`, each within `maxChars`.
 * Together they skip and repeat nothing. Gives nothing if more than `maxParts` would be needed.
 */
export function remainingParts(
  text: string,
  start: number,
  path: string,
  maxChars: number,
  maxParts: number,
): string[] | undefined {
  if (text.length - start > maxParts * maxChars) return undefined;
  const commands: string[] = [];
  for (let from = start; from < text.length; ) {
    if (commands.length === maxParts) return undefined;
    const to = partEnd(text, from, maxChars);
    commands.push(commandFor(text, from, to, path));
    from = to;
  }
  return commands;
}

/** Where a part of at most `maxChars` that begins at `from` ends. */
export function partEnd(text: string, from: number, maxChars: number): number {
  if (text.length - from <= maxChars) return text.length;
  const end = charBoundary(text, from + maxChars);
  const lineEnd = from + text.slice(from, end).lastIndexOf("\n") + 1;
  return lineEnd - from > maxChars * minFill ? lineEnd : end;
}

export function commandFor(text: string, from: number, to: number, path: string): string {
  const isLineStart = (at: number): boolean => at === 0 || text[at - 1] === "\n";
  const lineAt = (at: number): number => text.slice(0, at).split("\n").length;
  const isLast = to === text.length;
  if (isLineStart(from) && isLast) return `tail -n +${lineAt(from)} ${path}`;
  if (isLineStart(from) && isLineStart(to)) return `sed -n ${lineAt(from)},${lineAt(to) - 1}p ${path}`;
  const rest = `tail -c +${byteLength(text.slice(0, from)) + 1} ${path}`;
  return isLast ? rest : `${rest} | head -c ${byteLength(text.slice(from, to))}`;
}
