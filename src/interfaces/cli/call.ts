import { parseArgs } from "node:util";
import { runFlags } from "./flags.js";
import { invoke } from "./shell.js";
import { print } from "./this-process.js";

const usage = `Calls one tool. Each word after TOOL goes to it as it is.

Usage: mcpsh [OPTION]... call TOOL [FLAG]...

  mcpsh search WORDS        find a tool
  mcpsh call TOOL --help    show its flags
  --FLAG-file PATH          take a flag's value from a file, or from stdin with -

mcpsh --help lists the options.
`;

/** No word is ever read as shell syntax. */
const script = '"$@"';

export async function run(args: string[]): Promise<number> {
  const { tokens } = parseArgs({ args, options: runFlags, strict: false, tokens: true });
  const start = tokens.find((token) => token.kind === "positional")?.index ?? args.length;
  const { values } = parseArgs({ args: args.slice(0, start), options: runFlags });
  if (values.help) return print(usage);
  if (start === args.length)
    throw new Error("call takes a tool, as in mcpsh call TOOL --flag value. Find one with mcpsh search WORDS.");
  return invoke(values, { script, args: args.slice(start), isCall: true });
}

/** `help` or `search`. Our options may stand anywhere, and the other words are the command's. */
export function discovery(command: string): { run(args: string[]): Promise<number> } {
  const { help, ...options } = runFlags;
  return {
    run(args) {
      const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
      const ours = new Set(
        tokens.flatMap((token) => {
          if (token.kind !== "option" || !Object.hasOwn(options, token.name)) return [];
          return token.inlineValue === false ? [token.index, token.index + 1] : [token.index];
        }),
      );
      const { values } = parseArgs({ args: args.filter((_, index) => ours.has(index)), options });
      return invoke(values, { script, args: [command, ...args.filter((_, index) => !ours.has(index))] });
    },
  };
}
