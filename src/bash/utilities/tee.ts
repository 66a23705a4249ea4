import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { FileError } from "../fs/errors.js";
import { Stop } from "../runtime/errors.js";

export const tee: Command = defineCommand({
  name: "tee",
  summary: "Copy stdin to files and to stdout",
  operands: "[FILE]...",
  options: {
    append: { short: "a", help: "append to the files" },
    p: { short: "p", help: "go on when a pipe's reader has left" },
    ignoreInterrupts: { short: "i" },
  },
  async run({ options, operands, io }) {
    const outputs = new Set([{ output: io.stdout }]);
    let status = 0;
    for (const path of operands) {
      await io.budget.tick();
      try {
        outputs.add({ output: io.openOutput(path, options.append) });
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        await io.warn(error.message);
        status = 1;
      }
    }
    for await (const chunk of io.chunks(io.stdin)) {
      for (const target of outputs) {
        try {
          await target.output.write(chunk, io.budget);
        } catch (error) {
          if (!(options.p && error instanceof Stop && error.kind === "broken-pipe")) throw error;
          outputs.delete(target);
        }
      }
      if (outputs.size === 0) break;
    }
    return status;
  },
});
