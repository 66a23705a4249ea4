import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { fromByteString } from "../text/text.js";
import { byteInput } from "./shared/byte-reading.js";
import { byteBoundary } from "./shared/byte-strings.js";

const largePieceSize = 256 * 1024;

export const rev: Command = defineCommand({
  name: "rev",
  summary: "Reverse the characters of each line",
  operands: "[FILE]...",
  options: {},
  run: ({ operands, io }) =>
    io.eachInput(operands, async (input) => {
      for await (const block of io.blocks(byteInput(input))) {
        // Only a block's first line can be long. It goes out in pieces, from its end.
        const firstEnd = block.includes("\n") ? block.indexOf("\n") : block.length;
        for (let end = firstEnd; end > 0; ) {
          const start = byteBoundary(block, Math.max(end - largePieceSize, 0));
          await io.print(reverseLines(block.slice(start, end)));
          end = start;
        }
        await io.print(reverseLines(block.slice(firstEnd)));
      }
    }),
});

function reverseLines(bytes: string): string {
  const text = fromByteString(bytes);
  const units = new Uint16Array(text.length);
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    for (let at = start, to = end - 1; at < end; at++, to--) {
      if ((text.codePointAt(at) as number) <= 0xffff) units[to] = text.charCodeAt(at);
      else {
        units[to - 1] = text.charCodeAt(at++);
        units[to--] = text.charCodeAt(at);
      }
    }
    units[end] = 0x0a;
    start = end + 1;
  }
  return Buffer.from(units.buffer).toString("utf16le");
}
