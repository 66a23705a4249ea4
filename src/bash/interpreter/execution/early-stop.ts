import type { ShellProcess } from "../shell.js";

/**
 * Whether to end a loop, or `xargs`, whose output has lost its reader. Bash would go on, so it ends only if it has
 * made no write and its text names none: calls that only read would be wasted, but no write may go missing.
 */
export function endsEarly(sh: ShellProcess, text: string): boolean {
  if (!sh.descriptors[1]?.output?.broken || sh.hasWritten) return false;
  const words = new Set(wordsOf(text));
  // A set that grows is iterated to its end, so this follows functions into those that they call.
  for (const word of words) for (const inner of wordsOf(sh.functions.get(word)?.definition ?? "")) words.add(inner);
  return !sh.run.commands.mayWrite(words);
}

function wordsOf(text: string): string[] {
  return text.slice(0, 64 * 1024).match(/[\p{L}\p{N}_.-]+/gu) ?? [];
}
