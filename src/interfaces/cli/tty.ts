import { closeSync, openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ReadStream } from "node:tty";
import { type Asking, askingIn, type Dialogue } from "./repl/questions.js";

interface TerminalPaths {
  input: string;
  output: string;
}

const drainMs = 30;

/** Questions on the terminal itself, so that stdin, stdout and stderr stay the script's. */
export function askingOnTty(paths: TerminalPaths): Asking {
  return askingIn((signal, talk) => converse(paths, signal, talk));
}

async function converse<T>(
  paths: TerminalPaths,
  signal: AbortSignal,
  talk: (dialogue: Dialogue) => Promise<T>,
): Promise<T> {
  const output = openSync(paths.output, "w");
  const input = new ReadStream(openSync(paths.input, "r+"));
  try {
    // What was typed before the question cannot be its answer. Raw mode hands over an unfinished line too.
    input.setRawMode(true).resume();
    await sleep(drainMs);
    input.setRawMode(false);
    const lines = createInterface({ input, terminal: false, signal })[Symbol.asyncIterator]();
    return await talk({
      write: (text) => void writeSync(output, text),
      async read(prompt) {
        writeSync(output, `${prompt} `);
        const { value } = await lines.next();
        if (value === undefined) writeSync(output, "\n");
        return value;
      },
    });
  } finally {
    input.destroy();
    closeSync(output);
  }
}
