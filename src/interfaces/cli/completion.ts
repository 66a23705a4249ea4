import { readFileSync } from "node:fs";
import { inPackage } from "../../bash/runtime/package-files.js";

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
  else {
    // Every new terminal prints the script, which needs none of the shell.
    const { answer } = await import("./completion/answer.js");
    process.stdout.write(`${(await answer(line, part, shells)).join("\n")}\n`);
  }
  return 0;
}
