import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { linesWithEnds, readAll, readBlock } from "../../io/reading.js";
import { Collector, type Input, type Output, textInput } from "../../io/streams.js";
import { taintsOf, whole } from "../../io/taint.js";
import { toBytes } from "../../text/text.js";
import { tryOpen } from "../shared/input-files.js";
import type { SedMachine } from "./machine.js";
import type { Effect, SedProgram } from "./program.js";
import { listing } from "./text.js";

/** Carries out the commands that use other files or run other commands. */
export class Effects {
  /** The files that `R` is reading, each with the lines of its current block, last first. */
  readonly readers = new Map<string, { input: Input; lines: string[] }>();
  private readonly writers = new Map<string, { output: Output; owed: string }>();
  private readonly io: Context;
  private readonly terminator: string;
  private readonly width: number;

  constructor({ instructions }: SedProgram, io: Context, terminator: string, width: number) {
    this.io = io;
    this.terminator = terminator;
    this.width = width;
    for (const instruction of instructions) {
      if (instruction.op !== "w" && instruction.op !== "W") continue;
      this.writers.set(instruction.path, { output: io.openOutput(instruction.path), owed: "" });
    }
  }

  async perform(effect: Effect, machine: SedMachine, flush: () => Promise<void>): Promise<void> {
    const { io, terminator } = this;
    const { state } = machine;
    switch (effect.op) {
      case "prepend":
        return machine.write(await readAll(this.open(effect.path), io.budget));
      case "r":
      case "R": {
        const text =
          effect.op === "r" ? await readAll(this.open(effect.path), io.budget) : await this.readLine(effect.path);
        if (text === undefined) return;
        io.budget.checkSize((state.appended?.length ?? 0) + text.length);
        state.appended = (state.appended ?? "") + text;
        return;
      }
      case "w":
      case "W": {
        const end = effect.op === "W" ? state.space.indexOf(terminator) : -1;
        return this.writeLine(
          effect.path,
          end < 0 ? state.space : state.space.slice(0, end),
          end >= 0 || state.spaceEnds,
        );
      }
      case "l":
        for (const piece of listing(toBytes(state.space), effect.width ?? this.width)) {
          machine.write(piece);
          await flush();
        }
        return machine.write(terminator);
      case "e": {
        const stdout = new Collector();
        await io.process.spawn(["sh", "-c", effect.command || state.space], { stdout });
        const taints = taintsOf(stdout);
        if (taints) io.absorb(whole(taints));
        const { text } = stdout;
        if (effect.command) machine.write(text);
        else state.space = text.endsWith(terminator) ? text.slice(0, -1) : text;
      }
    }
  }

  /** A file that cannot be read counts as empty. */
  private open(path: string): Input {
    const input = tryOpen(this.io, path);
    return input instanceof FileError ? textInput("") : input;
  }

  private async readLine(path: string): Promise<string | undefined> {
    const reader = this.readers.get(path) ?? { input: this.open(path), lines: [] };
    this.readers.set(path, reader);
    if (reader.lines.length === 0) {
      const block = await readBlock(reader.input, this.io.budget, this.terminator);
      reader.lines = linesWithEnds(block ?? "", this.terminator).reverse();
    }
    return reader.lines.pop();
  }

  private async writeLine(path: string, line: string, ends: boolean): Promise<void> {
    const writer = this.writers.get(path) as { output: Output; owed: string };
    await writer.output.write(writer.owed + line + (ends ? this.terminator : ""), this.io.budget);
    writer.owed = ends ? "" : this.terminator;
  }
}
