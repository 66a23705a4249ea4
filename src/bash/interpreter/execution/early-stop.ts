import type { ShellProcess } from "../shell.js";

/**
 * Whether to end a loop or `xargs` whose output pipe has closed. Bash would go on. Ending saves calls that only
 * read, and is allowed only if the process has made no write and its text names no tool that writes.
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
