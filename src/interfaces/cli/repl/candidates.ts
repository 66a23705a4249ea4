import { home } from "../../../bash/fs/paths.js";
import { listableNames } from "../../../bash/fs/walk.js";
import { findShellCommand, shellCommandNames } from "../../../bash/interpreter/commands.js";
import { foldName, type NamedTool, spellingsOf } from "../../../tools/catalog/names.js";
import type { View } from "../../../tools/catalog/view.js";
import { shapeOf } from "../../../tools/commands/schema/shape.js";
import { discoveryCommandNames } from "../../../tools/discovery/names.js";
import { toolsCalled } from "../../../tools/policy/lookup.js";
import type { RequestScope } from "../../../tools/policy/request-scope.js";
import { sessionCommandNames } from "../../library/own-names.js";
import type { ShellSession } from "../../library/session.js";
import type { Workspace } from "../../library/workspace.js";
import type { CursorContext } from "./cursor-context.js";
import { toolWords } from "./tool-words.js";

const ownWords = new Map([
  [":cap", ["on", "off"]],
  [":help", []],
]);

/** The words that may stand at the cursor. It reads only what the session already knows and may see. */
export class Candidates {
  private readonly workspace: Workspace;
  private readonly scope: RequestScope;
  private readonly view: View;

  constructor(session: ShellSession) {
    this.workspace = session.workspace;
    this.scope = session.scope({});
    this.view = this.scope.view();
  }

  variables(): string[] {
    return this.workspace.interpreter.snapshot().variables.map(({ name }) => name);
  }

  async at({ words: [name, ...args], word, isRedirected }: CursorContext): Promise<string[]> {
    const starting = (words: readonly string[]): string[] => words.filter((known) => known.startsWith(word));
    const sources = this.view.sources.map((source) => source.name);
    if (isRedirected) return this.paths(word);
    if (name === undefined) return word.includes("/") ? this.paths(word) : this.commands(word);
    if (name === "help" && word.startsWith("-")) return starting(["--full", "--schema", "--types"]);
    if (name === "help") return [...starting([...sources, "shell"]), ...this.commands(word)];
    if (name === "resources" || name === "prompts") return args.length === 0 ? starting(sources) : [];
    if (name === "read_skill") return this.scope.offersSkills ? starting([...this.scope.skills().keys()]) : [];
    if (name === "type" || name === "which") return this.commands(word);
    if (name === "unset" || name === "export") return starting(this.variables());
    if (ownWords.has(name)) return starting(ownWords.get(name) ?? []);
    const utility = await findShellCommand(name);
    if (utility && word.startsWith("-")) return starting(flagsIn(utility.help()));
    const tool = utility ? undefined : this.toolNamed(name);
    if (tool) return starting(toolWords(shapeOf(tool.definition.inputSchema), args, word, (path) => this.paths(path)));
    return this.paths(word).filter((path) => name !== "cd" || path.endsWith("/"));
  }

  /** With nothing typed, the utilities would bury the tools. */
  private commands(word: string): string[] {
    const folded = foldName(word);
    const tools = this.view.commands.filter((tool) => [...spellingsOf(tool)].some((name) => name.startsWith(folded)));
    const functions = this.workspace.interpreter
      .snapshot()
      .functions.map(({ definition }) => definition.replace(/^(?:function\s+)?([^\s(]+).*/s, "$1"));
    const own = sessionCommandNames.filter((name) => name !== "read_skill" || this.scope.offersSkills);
    const others = word === "" ? [] : [...shellCommandNames, ...own, ...ownWords.keys()];
    const names = [...discoveryCommandNames, ...functions, ...others].filter((name) => name.startsWith(word));
    return [...names, ...tools.map(({ name }) => name)];
  }

  private toolNamed(name: string): NamedTool | undefined {
    const visible = toolsCalled(this.view, name).filter((tool) => this.view.commands.includes(tool));
    return visible.length === 1 ? visible[0] : undefined;
  }

  private paths(word: string): string[] {
    const { fs, interpreter } = this.workspace;
    const typed = word.slice(0, word.lastIndexOf("/") + 1);
    const start = word.slice(typed.length);
    const folder = typed.replace(/^(~|\$HOME)\//, `${home}/`);
    const node = fs.find(folder || ".", interpreter.cwd);
    if (node?.type !== "directory") return [];
    return listableNames(node)
      .filter((name) => (start === "" ? !name.startsWith(".") : name.startsWith(start)))
      .map((name) => typed + name + (fs.find(folder + name, interpreter.cwd)?.type === "directory" ? "/" : ""));
  }
}

/** The flags that a utility's help page documents. */
function flagsIn(help: string): string[] {
  const columns = help.match(/(?<=^ +)-.*?(?= {2}|$)/gm) ?? [];
  return [...(columns.join(" ").match(/(?<!\S)--?\w[\w-]*/g) ?? []), "--help"];
}
