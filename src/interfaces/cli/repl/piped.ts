import { parse } from "unbash";
import { stopExitCodes } from "../../../bash/runtime/errors.js";
import type { CliShell } from "../cli-shell.js";
import { askingOnTerminal } from "../this-process.js";
import { Display, exitCodeOf } from "./display.js";

/** Options, traps, descriptors, jobs and `exit` last only for one call, so the script is not split after them. */
const affectsLaterCommands =
  /(?<![\w./-])(set|shopt|trap|exec|exit|eval|source)(?![\w.-])|^\s*\. |(?<![&<>|])&(?![&>])/m;

/** The REPL without a terminal: it prints what each command would show, and no prompts. */
export async function runPiped(shell: CliShell, script: string, isCapped: boolean): Promise<number> {
  const display = new Display(isCapped);
  const closed = new AbortController();
  process.stdout.once("error", () => closed.abort());
  let exitCode = 0;
  for (const entry of entriesOf(script)) {
    const leaving = exitCodeOf(entry, exitCode);
    if (leaving !== undefined) return leaving;
    if (display.runOwnCommand(entry)) continue;
    const result = await shell.run(entry, askingOnTerminal());
    await display.show(result, entry, closed.signal);
    if (closed.signal.aborted) return stopExitCodes["broken-pipe"];
    exitCode = result.exitCode;
  }
  return exitCode;
}

/** Cuts a script before each command that starts a line, as far as that leaves its meaning alone. */
export function entriesOf(script: string): string[] {
  const { commands, errors = [] } = parse(script);
  // As one call, a script with a syntax error runs nothing.
  if (errors.length > 0) return [script];
  const starts = commands
    .map(({ pos }) => pos)
    .filter((pos, index) => index === 0 || script.slice(commands[index - 1]?.end, pos).includes("\n"));
  const entries = starts.map((start, index) => script.slice(start, starts[index + 1]));
  const last = entries.findIndex((entry) => affectsLaterCommands.test(entry) && exitCodeOf(entry, 0) === undefined);
  return last < 0 ? entries : [...entries.slice(0, last), entries.slice(last).join("")];
}
