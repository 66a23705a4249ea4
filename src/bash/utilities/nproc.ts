import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { after } from "../runtime/maybe.js";
import { parseCount } from "./shared/flag-values.js";

/** The host's count is not a script's business. This one makes `xargs -P "$(nproc)"` overlap tool calls. */
const processors = 4;

export const nproc: Command = defineCommand({
  name: "nproc",
  summary: `Print the number of virtual processors, ${processors}`,
  options: { all: {}, ignore: { value: "N", help: "leave N out" } },
  run({ options, io }) {
    const count = Math.max(1, processors - parseCount(options.ignore ?? "0", "number"));
    return after(io.print(`${count}\n`), () => 0);
  },
});
