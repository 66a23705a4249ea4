import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { toByteString } from "../text/text.js";
import { holdBytes } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";

export const tac: Command = defineCommand({
  name: "tac",
  summary: "Print lines last to first",
  operands: "[FILE]...",
  options: {
    separator: { short: "s", value: "TEXT", help: "in place of the newline" },
    before: { short: "b", help: "the separator starts each record" },
  },
  run({ options, operands, io }) {
    const separator = toByteString(options.separator ?? "\n") || "\0";
    const writer = new ByteWriter(io);
    return io.eachInput(operands, async (input) => {
      const bytes = await holdBytes(io, input);
      let found = bytes.length;
      for (let end = bytes.length; end > 0; ) {
        found = found < separator.length ? -1 : bytes.lastIndexOf(separator, found - separator.length);
        const start = found < 0 ? 0 : found + (options.before ? 0 : separator.length);
        const pause = writer.write(bytes.slice(start, end));
        if (pause) await pause;
        end = start;
      }
      await writer.flush();
      io.release();
    });
  },
});
