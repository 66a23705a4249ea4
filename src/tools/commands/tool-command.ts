import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import type { CatalogTool, ToolAccess } from "../policy/access.js";
import { resultJson } from "../protocol/exact-numbers.js";
import { readCommandLine } from "./arguments/command-line.js";
import { argumentsOf } from "./arguments/index.js";
import { summaryOf } from "./help/lines.js";
import { helpPage, printHelpPage } from "./help/page.js";
import { printResult } from "./results.js";
import { shapeOf } from "./schema/shape.js";

type Caller = Pick<ToolAccess, "call" | "attach">;

/** A tool as a command. Its help page folds to fit `maxOutputChars`. */
export function toolCommand(tool: CatalogTool, access: Caller, maxOutputChars = 4096): Command {
  return new ToolCommand(tool, access, maxOutputChars);
}

class ToolCommand implements Command {
  readonly name: string;
  private readonly tool: CatalogTool;
  private readonly access: Caller;
  private readonly maxOutputChars: number;

  constructor(tool: CatalogTool, access: Caller, maxOutputChars: number) {
    this.name = tool.name;
    this.tool = tool;
    this.access = access;
    this.maxOutputChars = maxOutputChars;
  }

  get summary(): string {
    return summaryOf(this.tool);
  }

  help(): string {
    return helpPage(this.tool, this.maxOutputChars);
  }

  async run(words: readonly string[], io: Context): Promise<number> {
    const { tool, access } = this;
    const line = readCommandLine(words, shapeOf(tool.definition.inputSchema));
    if (line.help) {
      await printHelpPage(tool, this.maxOutputChars, io);
      return 0;
    }
    const args = await argumentsOf(tool, words, line, io);
    const turn = io.process.letOthersRun();
    if (turn) await turn;
    const result = await access.call(tool, args, io.budget);
    if (!line.raw) return printResult(result, access, io);
    await io.print(`${resultJson(result)}\n`);
    return result.isError ? 1 : 0;
  }
}
