import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { runTask, type Task, wait } from "../../runtime/task.js";
import { BcMachine, type Definition } from "./machine.js";
import { mathLibrary } from "./math-library.js";
import { BcScanner } from "./scanner.js";
import { BcInterpreter } from "./statements.js";

const libraryScale = 20;
let library: ReadonlyMap<string, Definition> | undefined;

export const bc: Command = defineCommand({
  name: "bc",
  summary: "Calculate with exact decimals, as in: echo 'scale=2; 10/3' | bc",
  operands: "[FILE]...",
  options: {
    mathlib: { short: "l", help: "scale=20, and s(x) c(x) a(x) l(x) e(x) j(n,x)" },
    quiet: { short: "q" },
  },
  notes: "Also sqrt, ibase, obase, variables, if, while, for, define and print. Results are cut, not rounded.",
  run: ({ options, operands, io }) => runTask(calculate(io, operands, options.mathlib ?? false)),
});

function* calculate(io: Context, paths: string[], withLibrary: boolean): Task<number> {
  const machine = new BcMachine(io);
  const run = (source: string): Task => new BcInterpreter(new BcScanner(source), io).run(machine);
  if (withLibrary) {
    if (!library) yield* run(mathLibrary);
    library ??= new Map(machine.functions);
    for (const [name, definition] of library) machine.functions.set(name, definition);
    machine.settings.scale = libraryScale;
  }
  for (const path of [...paths, "-"]) if (!machine.halted) yield* run(yield* wait(io.readAll(path)));
  return 0;
}
