import type { Command } from "../command/command.js";
import { decodeInTurns } from "../io/long-quoting.js";
import { after } from "../runtime/maybe.js";

const summary = "Print the arguments";

/** Not `defineCommand`: whatever is not exactly a flag, `--help` and `--` included, is printed. */
export const echo: Command = {
  name: "echo",
  summary,
  help: () => `Usage: echo [-neE] [TEXT]...\n${summary}\n  -n  no final newline\n  -e  decode \\n, \\t and the like\n`,
  run(args, io) {
    let ending = "\n";
    let escapes = false;
    let first = 0;
    for (let arg = args[0]; arg?.[0] === "-" && /^-[neE]{1,999}$/.test(arg); arg = args[++first]) {
      if (arg.includes("n")) ending = "";
      if (/e/i.test(arg)) escapes = arg.lastIndexOf("e") > arg.lastIndexOf("E");
    }
    const line = args.length === 1 && first === 0 ? (args[0] as string) : args.slice(first).join(" ");
    if (!escapes) return after(io.print(line + ending), () => 0);
    return after(decodeInTurns(line, "echo", io.budget), ({ text, halted }) =>
      after(io.print(halted ? text : text + ending), () => 0),
    );
  },
};
