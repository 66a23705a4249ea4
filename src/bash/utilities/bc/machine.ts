import type { Context } from "../../command/context.js";
import { enforce, entryOverhead } from "../../runtime/limits.js";
import { type Task, wait } from "../../runtime/task.js";
import { checkDigits, type Decimal, formatDecimal, integer, LineError, toInteger, zero } from "./decimal.js";

export type BcInstruction = (machine: BcMachine) => void;

/** An array's name ends in `[]`. */
export interface Definition {
  parameters: string[];
  autos: string[];
  code: BcInstruction[];
}

/** A scalar is kept at index 0. */
type Storage = Map<number, Decimal>;

interface Frame {
  code: BcInstruction[];
  position: number;
  /** What the locals hide, since bc's scope is dynamic. */
  hidden: [name: string, storage: Storage][];
  inputBase: number;
}

const largestIndex = 16_777_215;
const flushSize = 16 * 1024;

function sizeOf(value: Decimal | undefined): number {
  if (!value) return 0;
  return entryOverhead + (BigInt.asIntN(64, value.units) === value.units ? 0 : value.units.toString(16).length);
}

/** A stack machine, so that a program can pause at any step and a long sum needs no recursion. */
export class BcMachine {
  readonly io: Context;
  readonly functions = new Map<string, Definition>();
  readonly settings = { scale: 0, ibase: 10, obase: 10 };
  frame: Frame = { code: [], position: 0, hidden: [], inputBase: 10 };
  halted = false;
  private readonly callers: Frame[] = [];
  private readonly stack: (Decimal | Storage)[] = [];
  private readonly variables = new Map<string, Storage>();
  private readonly lineLength: number;
  private output = "";
  private warnings = "";
  private column = 0;

  constructor(io: Context) {
    this.io = io;
    const wanted = Number.parseInt(io.process.getEnv("BC_LINE_LENGTH") ?? "70", 10) || Number.POSITIVE_INFINITY;
    this.lineLength = wanted < 3 ? 70 : wanted;
  }

  *run(code: BcInstruction[]): Task {
    this.frame = { code, position: 0, hidden: [], inputBase: 10 };
    try {
      for (let next = code[0]; next && !this.halted; next = this.frame.code[this.frame.position]) {
        this.frame.position++;
        next(this);
        const turn = this.io.budget.tick();
        if (turn) yield turn;
        if (turn || this.output.length + this.warnings.length > flushSize) yield* this.flush();
      }
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      this.warn(`Runtime error: ${error.message}`);
      while (this.callers.length > 0) this.leave();
      this.stack.length = 0;
    } finally {
      yield* this.flush();
    }
  }

  push(value: Decimal | Storage): void {
    this.stack.push(value);
  }

  pop(): Decimal {
    return this.stack.pop() as Decimal;
  }

  /** A function reads its constants in the base of the time that it was called. */
  get inputBase(): number {
    return this.callers.length > 0 ? this.frame.inputBase : this.settings.ibase;
  }

  load(name: string, index = zero): Decimal {
    if (name === "scale" || name === "ibase" || name === "obase") return integer(this.settings[name]);
    return this.storage(name).get(arrayIndex(index)) ?? zero;
  }

  store(name: string, value: Decimal, index = zero): void {
    if (name === "scale") {
      checkDigits(toInteger(value));
      this.settings.scale = Math.max(0, toInteger(value));
    } else if (name === "ibase" || name === "obase") {
      this.settings[name] = Math.min(Math.max(2, toInteger(value)), name === "ibase" ? 36 : 2 ** 31 - 1);
    } else {
      const storage = this.storage(name);
      this.io.hold(sizeOf(value) - sizeOf(storage.get(arrayIndex(index))));
      storage.set(arrayIndex(index), value);
    }
  }

  storage(name: string): Storage {
    if (!this.variables.has(name)) this.variables.set(name, new Map());
    return this.variables.get(name) as Storage;
  }

  call(name: string, count: number): void {
    const definition = this.functions.get(name);
    if (!definition) throw new LineError(`Function ${name} not defined${/^[scalej]$/.test(name) ? "; use bc -l" : ""}`);
    const { parameters, autos, code } = definition;
    const args = this.stack.splice(this.stack.length - count);
    if (count !== parameters.length || args.some((arg, at) => arg instanceof Map !== parameters[at]?.endsWith("[]"))) {
      throw new LineError(`Function ${name} takes (${parameters.join(", ")})`);
    }
    enforce(this.io.budget.limits, "depth", this.callers.length + 1);
    const hidden = [...parameters, ...autos].map((local, at): [string, Storage] => {
      const outer = this.storage(local);
      const arg = args[at] ?? new Map();
      this.variables.set(local, new Map(arg instanceof Map ? arg : [[0, arg]]));
      this.hold(local, 1);
      return [local, outer];
    });
    this.callers.push(this.frame);
    this.frame = { code, position: 0, hidden, inputBase: this.settings.ibase };
  }

  leave(): void {
    for (const [name, outer] of this.frame.hidden.reverse()) {
      this.hold(name, -1);
      this.variables.set(name, outer);
    }
    this.frame = this.callers.pop() as Frame;
  }

  printNumber(value: Decimal): void {
    this.print(formatDecimal(value, this.settings.obase));
    this.store("last", value);
  }

  /** Breaks long lines with a backslash. */
  print(text: string): void {
    const room = this.lineLength - 2;
    text.split("\n").forEach((line, number) => {
      if (number > 0) this.breakLine("\n");
      let rest = line;
      while (this.column + rest.length > room) {
        const fits = room - this.column;
        this.breakLine(`${rest.slice(0, fits)}\\\n`);
        rest = rest.slice(fits);
      }
      this.output += rest;
      this.column += rest.length;
    });
  }

  warn(message: string): void {
    this.warnings += `bc: ${message}\n`;
  }

  private breakLine(ending: string): void {
    this.output += ending;
    this.column = 0;
  }

  private hold(name: string, sign: number): void {
    for (const value of this.storage(name).values()) this.io.hold(sign * sizeOf(value));
  }

  private *flush(): Task {
    const { io, output, warnings } = this;
    this.output = this.warnings = "";
    if (warnings) yield* wait(io.printError(warnings));
    if (output) yield* wait(io.stdout.write(output, io.budget));
  }
}

function arrayIndex(value: Decimal): number {
  const index = toInteger(value);
  if (index < 0 || index > largestIndex) throw new LineError("Array subscript out of bounds");
  return index;
}
