import { atMost } from "../../../bash/runtime/waiting.js";
import { wordOf } from "../../../tools/catalog/names.js";
import { shapeOf } from "../../../tools/commands/schema/shape.js";
import { toolsCalled } from "../../../tools/policy/lookup.js";
import type { ShellSession } from "../../library/session.js";
import { toolWords } from "../repl/tool-words.js";

/** Words, or the shell's own completion of paths. */
export type Suggestions = string[] | "files";

const patienceMs = 5000;

/** What may follow `call`, `call TOOL ...` or `help`. Only the sources that have no cached list are started. */
export async function suggestInSession(session: ShellSession, words: string[], word: string): Promise<Suggestions> {
  const scope = session.scope({});
  const starting = scope.view().admitted.filter(({ status }) => status.state === "starting");
  if (starting.length > 0) await atMost(patienceMs, Promise.all(starting.map((source) => source.listed())));
  const view = scope.view();
  const [command, name, ...args] = words;
  if (name === undefined) {
    const full = view.commands.map((tool) => tool.name);
    const short = view.commands.map(({ definition }) => wordOf(definition.name));
    // A short name is offered once it is begun, and only if it is one tool's.
    const begun = short.filter((each) => word !== "" && each.startsWith(word) && toolsCalled(view, each).length === 1);
    return [...(command === "help" ? view.sources.map((source) => source.name) : []), ...full, ...begun];
  }
  const [tool, other] = toolsCalled(view, name);
  if (command !== "call" || !tool || other || !view.commands.includes(tool)) return [];
  let isPath = false;
  const found = toolWords(shapeOf(tool.definition.inputSchema), args, word, () => {
    isPath = true;
    return [];
  });
  return isPath ? "files" : found;
}
