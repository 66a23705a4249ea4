import { abridge, cleanText, count, firstSentence, shortList } from "../../bash/text/prose.js";
import { endedLine } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import { callableLine } from "../commands/help/lines.js";
import type { CallContext } from "../policy/call-context.js";
import type { Source } from "../protocol/source.js";
import { appCommandLine } from "./app-commands.js";
import { continuedBy, type Listing } from "./listing.js";
import { sourceWord, troubleWith } from "./sources.js";
import { lengthOf, lineWriterFor } from "./tool-listing.js";

/** So few commands cost less to show at once than to ask for. */
const fewCommands = 12;

const wayOn = `search WORDS finds a command; help SOURCE or help 'GLOB' lists them; COMMAND --help gives its flags.
Any command takes --json '{…}' for all flags, and --FLAG-file PATH (- is stdin).
Also: help shell (utilities), resources SOURCE [URI], prompts SOURCE [NAME]
`;

const noTools = "No tools are connected. help shell lists the utilities.\n";

/** What bare `help` prints. */
export function overview(context: CallContext): Listing<Source | CatalogTool> {
  const commands = context.scope.view().commands;
  const counts = new Map<Source, number>();
  for (const { source } of commands) counts.set(source, (counts.get(source) ?? 0) + 1);
  const sourceLine = (source: Source): string => {
    const amount = counts.get(source) ?? 0;
    const trouble = troubleWith(source);
    const facts = [(amount > 0 || !trouble) && count(amount, "command"), trouble ?? "ready"].filter(Boolean).join(", ");
    return `${sourceWord(source)}: ${facts}  ${firstSentence(source.description, 80)}`.trimEnd();
  };
  const entriesOf = (source: Source): (Source | CatalogTool)[] =>
    commands.length > fewCommands ? [source] : [source, ...commands.filter((tool) => tool.source === source)];
  const entries = context.scope.view().sources.flatMap(entriesOf);
  const own = context.settings.commands;
  const ownLines =
    own.length > fewCommands
      ? [
          `More commands: ${shortList(
            own.map(({ name }) => name),
            40,
          )}`,
        ]
      : own.map(appCommandLine);
  return {
    entries,
    lineOf: (entry) => ("definition" in entry ? callableLine(entry) : sourceLine(entry)),
    foot: endedLine([...ownLines, ...context.scope.notes()].join("\n")) + (entries.length > 0 ? wayOn : noTools),
    rest: continuedBy("help"),
  };
}

/** What `help SOURCE` prints. The server's instructions give way to its commands, down to a third of the room. */
export function sourceListing(source: Source, context: CallContext, room: number): Listing<CatalogTool> {
  const entries = context.scope.view().commands.filter((tool) => tool.source === source);
  const word = sourceWord(source);
  const about = [source.description, source.instructions].map(cleanText).filter(Boolean).join("\n");
  const free = room - 2 * word.length - 40;
  const lineOf = lineWriterFor(entries, free - Math.min(about.length, room / 3));
  const shown =
    about.length <= room / 3 ? about : abridge(about, Math.max(room / 3, free - lengthOf(entries, lineOf, room)));
  const trouble = troubleWith(source) ?? (entries.length === 0 ? "no commands" : undefined);
  return {
    head:
      endedLine(shown) +
      (shown === about ? "" : `(All of that: help --full ${word})\n`) +
      (trouble ? `${word}: ${trouble}\n` : ""),
    entries,
    lineOf,
    rest: (next) => `search WORDS, ${continuedBy(`help ${word}`)(next)}`,
  };
}
