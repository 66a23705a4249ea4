import { isIncomplete } from "../../interpreter/parse.js";
import { endedLine } from "../../shell/capture.js";
import type { ShellSession } from "../../shell/session.js";
import { Prompter } from "./prompter.js";
import { askingAt } from "./questions.js";
import { harmless } from "./terminal.js";

const greeting = "mcpsh: you see what a model would read. Try help, or search WORDS. Ctrl-D leaves.\n";

export async function repl(session: ShellSession): Promise<number> {
  const prompter = new Prompter();
  process.stdout.write(greeting);
  let exitCode = 0;
  for (let script = await readScript(prompter); script !== undefined; script = await readScript(prompter)) {
    const leaving = /^\s*(?:exit|quit)(?:\s+(\d+))?\s*$/.exec(script);
    if (leaving) return Number(leaving[1] ?? exitCode);
    if (script.trim() === "") continue;
    const result = await session.run(script, { signal: prompter.interruption(), ...askingAt(prompter) });
    process.stdout.write(endedLine(harmless(result.text)));
    exitCode = result.exitCode;
  }
  return exitCode;
}

/** Lines up to the end of a command. Ctrl-C gives an empty script, and the end of input none. */
async function readScript(prompter: Prompter): Promise<string | undefined> {
  const signal = prompter.interruption();
  const lines: string[] = [];
  do {
    const line = await prompter.read(lines.length > 0 ? "> " : "mcpsh$ ", signal);
    if (line === undefined) return signal.aborted ? "" : undefined;
    lines.push(line);
  } while (isIncomplete(lines.join("\n")));
  return lines.join("\n");
}
