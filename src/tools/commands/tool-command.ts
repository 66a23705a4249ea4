import type { Command } from "../../bash/command/command.js";
import type { Context } from "../../bash/command/context.js";
import type { JsonObject } from "../../bash/text/json.js";
import type { CatalogTool } from "../catalog/names.js";
import type { CallContext } from "../policy/call-context.js";
import { noteUnsent } from "../policy/script-calls.js";
import { resultJson } from "../protocol/exact-numbers.js";
import type { ToolResult } from "../protocol/source.js";
import { type CommandLine, readCommandLine } from "./arguments/command-line.js";
import { argumentsOf } from "./arguments/index.js";
import { summaryOf } from "./help/lines.js";
import { helpPage, printHelpPage } from "./help/page.js";
import { printResult } from "./results.js";
import { shapeOf } from "./schema/shape.js";
import { seenShape } from "./seen-shapes.js";

type Send = (args: JsonObject, io: Context, isRaw: boolean) => Promise<ToolResult>;

/** A tool as a command. */
export class ToolCommand implements Command {
  readonly name: string;
  private readonly tool: CatalogTool;
  private readonly context: CallContext;
  private readonly send: Send;

  /** `send` takes the call through the gate. Prompts and `read_skill` have flags like a tool's, and their own way there. */
  constructor(tool: CatalogTool, context: CallContext, send: Send) {
    this.name = tool.name;
    this.tool = tool;
    this.context = context;
    this.send = send;
  }

  get summary(): string {
    return summaryOf(this.tool);
  }

  help(): string {
    return helpPage(this.tool, this.context.maxOutputChars);
  }

  async run(words: readonly string[], io: Context): Promise<number> {
    const { tool, context } = this;
    let line: CommandLine;
    let args: JsonObject;
    try {
      line = readCommandLine(words, shapeOf(tool.definition.inputSchema));
      if (line.help) {
        await printHelpPage(tool, context.maxOutputChars, io, seenShape(context, tool));
        return 0;
      }
      // With no wait before it, the request is sent first, and the shell's own bookkeeping overlaps the server's work.
      const checked = argumentsOf(tool, words, line, io);
      args = checked instanceof Promise ? await checked : checked;
    } catch (error) {
      noteUnsent(context, tool.name, error, io);
      throw error;
    }
    const turn = io.process.letOthersRun();
    if (turn) await turn;
    const result = await this.send(args, io, line.raw === true);
    if (!line.raw) return printResult(result, context, io, tool);
    await io.print(`${resultJson(result)}\n`);
    return result.isError ? 1 : 0;
  }
}
