import { readFileSync } from "node:fs";
import { inPackage } from "../../bash/runtime/package-files.js";
import { suggest } from "./completion/suggest.js";
import { quoted } from "./repl/complete.js";
import { contextAtEnd } from "./repl/cursor-context.js";
import { printable } from "./repl/terminal.js";

const shells = ["bash", "zsh", "fish"];

const usage = `Prints the Tab completion for a shell, down to tools, their flags and their values.

Usage:
  source <(mcpsh completion bash)   in ~/.bashrc
  source <(mcpsh completion zsh)    in ~/.zshrc, after compinit
  mcpsh completion fish | source    in ~/.config/fish/config.fish
`;

/**
 * The scripts call `completion SHELL --line LINE [PART]`, with the line up to the cursor and, from bash, the part of
 * it that will be replaced. They get `files`, or else `words` and then one on each line.
 */
export async function run([shell = "", flag, line, part]: string[]): Promise<number> {
  if (shell === "--help" || shell === "-h") process.stdout.write(usage);
  else if (!shells.includes(shell)) throw new Error("completion takes bash, zsh or fish. See mcpsh completion --help.");
  else if (flag !== "--line" || line === undefined)
    process.stdout.write(readFileSync(inPackage(`templates/completion/mcpsh.${shell}`)));
  else process.stdout.write(`${(await answer(line, part)).join("\n")}\n`);
  return 0;
}

async function answer(line: string, part: string | undefined): Promise<string[]> {
  const { words, word, quote, isRedirected } = contextAtEnd(line);
  const found = isRedirected ? "files" : await suggest(words.slice(1), word, shells);
  if (found === "files") return [found];
  const matches = [...new Set(found)].filter(
    (match) => match.startsWith(word) && !/[\n\t]/.test(match) && printable(match) === match,
  );
  if (part === undefined) return ["words", ...matches];
  // Bash starts a new word after = and :, and inserts what it is given as it is.
  const kept = word.length - contextAtEnd(quote + part).word.length;
  return ["words", ...matches.map((match) => quoted(match.slice(kept), quote))];
}
