import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { refuseExtraOperands } from "./shared/operands.js";

const reference = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g;

const nameIn = ([, bare, braced]: RegExpExecArray): string => bare ?? (braced as string);

export const envsubst: Command = defineCommand({
  name: "envsubst",
  summary: "Replace each $NAME in stdin with the exported variable",
  operands: "['$ONLY $THESE']",
  options: {},
  async run({ operands, io }) {
    refuseExtraOperands(operands, io, 1);
    const chosen = operands[0] === undefined ? undefined : new Set(Array.from(operands[0].matchAll(reference), nameIn));
    for await (const block of io.blocks(io.stdin)) {
      let copied = 0;
      for (const match of block.matchAll(reference)) {
        const name = nameIn(match);
        const value = !chosen || chosen.has(name) ? (io.process.getEnv(name) ?? "") : match[0];
        const pause = io.print(block.slice(copied, match.index) + value);
        if (pause) await pause;
        copied = match.index + match[0].length;
      }
      await io.print(block.slice(copied));
    }
    return 0;
  },
});
