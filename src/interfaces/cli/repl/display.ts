import { setImmediate } from "node:timers/promises";
import { charBoundary, endedLine } from "../../../bash/text/text.js";
import type { RunResult } from "../../library/types.js";
import { coloured } from "./colour.js";
import { printable, screen } from "./terminal.js";

const sliceSize = 64 * 1024;

const guide = `Each entry is one call of shell, and you see the text that a model would read.
help, search WORDS   find commands
:cap off, :cap on    show whole output, or a model's view of it
Tab                  complete commands, flags, values, paths and variables
Up, Down             recall entries that start with what you have typed
Ctrl-R               search the earlier entries
Ctrl-C               stop the command, or drop the entry
Ctrl-D, exit         leave
`;

/** Shows results, and answers the REPL's own commands, which no model has. */
export class Display {
  private isCapped: boolean;

  constructor(isCapped: boolean) {
    this.isCapped = isCapped;
  }

  /** Whether the entry was one of the REPL's own. */
  runOwnCommand(entry: string): boolean {
    const [, name, value] = /^\s*:([a-z]+) *(\w*)\s*$/.exec(entry) ?? [];
    if (name === "cap" && /^(on|off|)$/.test(value ?? "")) {
      this.isCapped = value === "" ? !this.isCapped : value === "on";
      screen.write(this.isCapped ? "Cap on: you see what a model would read.\n" : "Cap off: you see whole output.\n");
    } else if (name) screen.write(guide);
    return name !== undefined;
  }

  /** In slices, so that Ctrl-C can end a flood. */
  async show(result: RunResult, script: string, signal?: AbortSignal): Promise<void> {
    const text = endedLine(this.isCapped || !result.truncated ? result.text : wholeText(result));
    for (let at = 0; at < text.length && !signal?.aborted; ) {
      const end = text.lastIndexOf("\n", at + sliceSize) + 1;
      const slice = text.slice(at, end > at ? end : charBoundary(text, at + sliceSize));
      at += slice.length;
      await new Promise((resolve) => process.stdout.write(coloured(printable(slice), script), resolve));
      await setImmediate();
    }
  }
}

function wholeText({ stdout, stderr, exitCode }: RunResult): string {
  return endedLine(stdout) + endedLine(stderr) + (exitCode === 0 ? "" : `[exit ${exitCode}]`);
}

/** The exit code, if the entry asks to leave. Within a longer script, `exit` ends only that call. */
export function exitCodeOf(entry: string, lastCode: number): number | undefined {
  const leaving = /^\s*(?:exit|quit)(?: +(\d+))?\s*$/.exec(entry);
  return leaving ? Number(leaving[1] ?? lastCode) % 256 : undefined;
}
