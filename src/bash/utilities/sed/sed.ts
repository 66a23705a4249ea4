import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { type CommandInvocation, defineCommand } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { FileError } from "../../fs/errors.js";
import { Collector, type Output } from "../../io/streams.js";
import { compiledCache } from "../../runtime/cache.js";
import { ShellError } from "../../runtime/errors.js";
import { joinRawBytes } from "../../text/text.js";
import { inByteLocale } from "../shared/byte-strings.js";
import { parseCount } from "../shared/flag-values.js";
import { orStdin, regularFile, tryOpen } from "../shared/input-files.js";
import { Effects } from "./effects.js";
import { SedMachine } from "./machine.js";
import { parseScript } from "./parser.js";
import type { SedProgram } from "./program.js";
import { initialState, type LineBlock } from "./state.js";

const sedOptions = {
  quiet: { short: "n", long: ["quiet", "silent"], help: "print only what the script prints" },
  regexpExtended: { short: "Er", help: "extended patterns: + ? | ( ) { } need no backslash" },
  expression: { short: "e", value: "SCRIPT", help: "a script; repeatable" },
  file: { short: "f", value: "FILE", help: "a script in a file" },
  inPlace: { short: "i", value: "SUFFIX", optional: true, help: "edit the files; a suffix keeps a backup" },
  separate: { short: "s", help: "count lines and $ in each file" },
  nullData: { short: "z", long: ["null-data", "zero-terminated"], help: "lines end with NUL" },
  lineLength: { short: "l", value: "N" },
  unbuffered: { short: "u" },
  binary: { short: "b" },
  followSymlinks: {},
} as const satisfies OptionTable;

type SedInvocation = CommandInvocation<typeof sedOptions>;

const cached = compiledCache<SedProgram>();

export const sed: Command = defineCommand({
  name: "sed",
  summary: "Edit lines with a GNU sed script",
  operands: "SCRIPT [FILE]...",
  options: sedOptions,
  async run(invocation) {
    const { options, operands, io } = invocation;
    if (options.inPlace === "" && operands[0] === "")
      await io.warn("-i takes no separate suffix here: leave out the ''");
    const script = await readScript(invocation);
    const extended = options.regexpExtended === true;
    const { readsBytes } = io;
    const program = cached(`${extended}${readsBytes}${script}`, () => parseScript(script, extended, readsBytes));
    // These commands number lines, or join them.
    io.aggregates = () => options.nullData === true || program.instructions.some(({ op }) => /[=HN]/.test(op));
    return new Editor(program, invocation).editAll();
  },
});

/** Takes the script off the operands, unless options give it. */
async function readScript({ sequence, operands, io }: SedInvocation): Promise<string> {
  const pieces: string[] = [];
  for (const [key, value] of sequence) {
    if (key === "expression") pieces.push(value as string);
    if (key === "file") pieces.push((await io.readAll(value as string)).replace(/\n$/, ""));
  }
  const script = pieces.length > 0 ? pieces.join("\n") : operands.shift();
  if (script === undefined) throw new ShellError("missing script", { hint: "Try: sed 's/old/new/g' FILE" });
  return script;
}

/** Feeds a machine from the inputs, and sends its output where it belongs. */
class Editor {
  private readonly program: SedProgram;
  private readonly invocation: SedInvocation;
  private readonly io: Context;
  private readonly terminator: string;
  private readonly effects: Effects;
  private failureCode = 0;
  private failures = 0;
  private quitCode: number | undefined;
  private owesTerminator = false;

  constructor(program: SedProgram, invocation: SedInvocation) {
    const { options, io } = invocation;
    this.program = program;
    this.invocation = invocation;
    this.io = io;
    this.terminator = options.nullData ? "\0" : "\n";
    this.effects = new Effects(program, io, this.terminator, parseCount(options.lineLength ?? "70", "line length"));
  }

  async editAll(): Promise<number> {
    const { options, operands, io } = this.invocation;
    const { inPlace } = options;
    if (inPlace !== undefined && operands.length === 0) throw new ShellError("no input files for -i", { exitCode: 4 });
    if (inPlace === undefined && !options.separate) await this.edit(orStdin(operands), io.stdout);
    else {
      for (const path of orStdin(operands)) {
        this.effects.readers.clear();
        await (inPlace === undefined ? this.edit([path], io.stdout) : this.editInPlace(path, inPlace));
        if (this.quitCode !== undefined) break;
      }
    }
    return this.failureCode || (this.quitCode ?? 0);
  }

  /** The file changes only once the whole script has run, so a failure leaves it as it was. */
  private async editInPlace(operand: string, suffix: string): Promise<void> {
    const { fs, cwd } = this.io;
    const node = fs.find(operand, cwd);
    if (node && node.type !== "file")
      throw new ShellError(`couldn't edit ${operand}: not a regular file`, { exitCode: 4 });
    const output = new Collector();
    this.owesTerminator = false;
    const { failures } = this;
    await this.edit([operand === "-" ? "./-" : operand], output);
    if (!node || this.failures > failures) return;
    const path = this.invocation.options.followSymlinks ? fs.realPath(operand, cwd) : operand;
    const backup = suffix.includes("*") ? suffix.split("*").join(path) : path + suffix;
    if (suffix !== "") fs.rename(path, backup, cwd);
    else if (fs.get(path, cwd, false) !== node) fs.remove(path, cwd);
    await this.io.writeFile(path, output.text).catch((error: unknown) => {
      if (suffix !== "") fs.rename(backup, path, cwd);
      throw error;
    });
    fs.setMetadata(fs.get(path, cwd), { mode: node.mode });
  }

  private async edit(paths: readonly string[], output: Output): Promise<void> {
    const { io, program, terminator } = this;
    const state = initialState(program);
    state.owesTerminator = this.owesTerminator;
    const quiet = program.quiet || this.invocation.options.quiet === true;
    const machine = new SedMachine(program, state, { quiet, terminator }, io.budget);
    const blocks = this.blocks(paths);
    let held = 0;
    const flush = async (): Promise<void> => {
      const text = io.readsBytes ? joinRawBytes(state.output) : state.output;
      state.output = "";
      io.hold(state.space.length + state.hold.length - held);
      held = state.space.length + state.hold.length;
      await output.write(text, io.budget);
      await io.budget.tick();
    };
    for (;;) {
      const pause = machine.run();
      if (pause instanceof Promise) await pause;
      await flush();
      if (pause === "end" || pause === "quit") {
        if (pause === "quit") this.quitCode = state.exitCode;
        break;
      }
      if (pause === "input") {
        state.ahead = (await blocks.next()).value;
        state.ended = !state.ahead;
      } else if (typeof pause === "object" && "op" in pause) await this.effects.perform(pause, machine, flush);
    }
    // As in `(sed 1q; cat) < file`, the next reader gets the rest.
    if (state.path === "-" && (regularFile(io, "-") || this.invocation.options.unbuffered)) {
      io.stdin.unread(state.block.slice(state.offset) + (state.ahead?.path === "-" ? state.ahead.block : ""));
    }
    io.hold(-held);
    this.owesTerminator = state.owesTerminator;
  }

  private async *blocks(paths: readonly string[]): AsyncGenerator<LineBlock, undefined> {
    const { io } = this;
    for (const path of paths) {
      const input = tryOpen(io, path);
      if (input instanceof FileError) {
        this.failures++;
        this.failureCode = input.code === "EISDIR" ? 4 : 2;
        await io.warn(`can't read ${input.message}`);
        continue;
      }
      for await (const block of io.blocks(input, this.terminator))
        yield { block: io.readsBytes ? inByteLocale(block) : block, path };
    }
  }
}
