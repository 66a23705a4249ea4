import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { UsageError } from "../../runtime/errors.js";
import { forecast } from "./arguments.js";
import { runJq } from "./run.js";

const summary = "Filter and reshape JSON (the real jq 1.8.2)";

const helpPage = `Usage: jq [OPTION]... FILTER [FILE]...
${summary}
  -r  print strings raw; -j without newlines, --raw-output0 with NULs
  -c  one line per result; or --tab, --indent N
  -S  sort keys
  -a  escape non-ASCII characters
  -n  start from null; read with input or inputs
  -s  read all inputs into one array
  -R  read lines as strings; with -s, one string
  -e  exit 1 if the last result is false or null, 4 if there is none
  -f FILE  read the filter from a file
  --arg NAME TEXT, --argjson NAME JSON  set $NAME
  --rawfile NAME FILE, --slurpfile NAME FILE  set $NAME from a file
  --args, --jsonargs  later operands go to $ARGS.positional
  --stream  read [path, value] events, for very large input
`;

/** More than fit on a command line under Linux. They go to a worker in one step. */
const mostArguments = 250_000;

async function hint(start: string): Promise<string | undefined> {
  const guess = (await import("../../text/guess-format.js")).guessFormat(start);
  if (!guess) return /^\s*[[{"]/.test(start) ? undefined : "The input is not JSON. To read lines of text, use jq -R.";
  return `The input looks like ${guess.description}. Try: ... | ${guess.converter}${guess.converter.startsWith("yq") ? " | jq ..." : ""}`;
}

export const jq: Command = {
  name: "jq",
  summary,
  help: () => helpPage,
  async run(args: readonly string[], io: Context): Promise<number> {
    if (args.length > mostArguments) {
      throw new UsageError(`Argument list too long: at most ${mostArguments} arguments`, {
        exitCode: 126,
        hint: "Give the list on stdin, with -R.",
      });
    }
    if (forecast(args).purpose !== "help") return runJq(args, io, { hint });
    await io.print(helpPage);
    return 0;
  },
};
