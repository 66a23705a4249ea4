import { closeSync, openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ReadStream } from "node:tty";
import { askingIn, type Dialogue } from "./repl/questions.js";
import { terminalPaths } from "./this-process.js";

const drainMs = 30;

/** Questions on the terminal itself, so that stdin, stdout and stderr stay the script's. */
export const askingOnTty = askingIn(async <T>(signal: AbortSignal, talk: (dialogue: Dialogue) => Promise<T>) => {
  const output = openSync(terminalPaths.output, "w");
  const input = new ReadStream(openSync(terminalPaths.input, "r+"));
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
});
