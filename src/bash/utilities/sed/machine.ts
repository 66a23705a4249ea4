import { searchBriefly } from "../../pattern/guarded.js";
import type { Regex } from "../../pattern/regex.js";
import type { Replaced, Replacement } from "../../pattern/replacement.js";
import type { Budget } from "../../runtime/budget.js";
import { ShellError } from "../../runtime/errors.js";
import { tooSlow } from "../../runtime/guard.js";
import type { Maybe } from "../../runtime/maybe.js";
import { compacted } from "../../text/text.js";
import type { Address, Effect, SedInstruction, SedProgram, SedSelection } from "./program.js";
import { betweenCycles, closed, idle, type State } from "./state.js";

/** Why the machine stopped: it needs input, has used its turn, is over, or waits for something. */
type Pause = "input" | "turn" | "end" | "quit" | Effect | Promise<unknown>;

/** A step is one instruction, or a search through a few characters. */
const stepsPerTurn = 40_000;
const outputPerTurn = 128 * 1024;
/** For a smaller block, one time limit for the turn costs more than it saves. */
const smallestGuarded = 4096;

/** Runs a program over the lines in its state. It never waits; it pauses, and goes on when run again. */
export class SedMachine {
  readonly state: State;
  private readonly program: SedProgram;
  private readonly quiet: boolean;
  private readonly terminator: string;
  private readonly budget: Budget;
  private guarded = false;
  /** A search has needed a guard of its own. */
  private wantsGuard = false;
  private slowBlock = "";
  private steps = 0;
  /** The result of the search that the current instruction had to wait for. */
  private awaited: { result: unknown } | undefined;

  constructor(program: SedProgram, state: State, settings: { quiet: boolean; terminator: string }, budget: Budget) {
    this.program = program;
    this.state = state;
    this.quiet = settings.quiet;
    this.terminator = settings.terminator;
    this.budget = budget;
  }

  /**
   * If searches need a time limit, one covers the whole turn. If it runs out, the turn is undone and run with one
   * for each search.
   */
  run(): Pause {
    const { state } = this;
    const left = state.block.length - state.offset + (state.ahead?.block.length ?? 0);
    const isWorthGuarding = this.wantsGuard && left >= smallestGuarded && state.block !== this.slowBlock;
    if (this.program.repeatable && !this.awaited && isWorthGuarding) {
      const saved = { ...state, ranges: [...state.ranges] };
      this.guarded = true;
      const pause = searchBriefly(() => this.runTurn());
      this.guarded = false;
      if (pause !== tooSlow) return pause;
      Object.assign(state, saved);
      this.slowBlock = state.block;
    }
    return this.runTurn();
  }

  private runTurn(): Pause {
    const { state } = this;
    const { instructions } = this.program;
    for (this.steps = 0; this.steps < stepsPerTurn && state.output.length < outputPerTurn; this.steps++) {
      if (state.next === betweenCycles) {
        if (state.offset >= state.block.length && !state.ahead) return state.ended ? "end" : "input";
        state.space = this.readLine();
        state.next = 0;
      }
      if (state.next >= instructions.length) this.endCycle(!this.quiet);
      else {
        const pause = this.execute(instructions[state.next++] as SedInstruction);
        if (pause) return pause;
      }
    }
    return "turn";
  }

  private execute(instruction: SedInstruction): Pause | undefined {
    const { state, terminator } = this;
    switch (instruction.op) {
      case "select": {
        if (instruction.usesLast && this.mustLookAhead) return this.retryAfter("input");
        const selected = this.selects(instruction);
        if (typeof selected !== "boolean") return this.retryAfter(selected);
        if (selected === instruction.negated) state.next = instruction.target;
        return;
      }
      case "s":
      case "y": {
        const regex = instruction.op === "s" ? this.resolve(instruction.regex) : instruction.regex;
        const replaced = this.replace(regex, instruction.replacement);
        if (typeof replaced === "object") return this.retryAfter(replaced);
        if (typeof replaced === "number") this.budget.checkSize(replaced);
        else if (replaced !== undefined) state.space = replaced;
        if (instruction.op === "y") return;
        if (replaced === undefined) state.next = instruction.target;
        else state.replaced = true;
        return;
      }
      case "b":
        state.next = instruction.target;
        return;
      case "t":
      case "T":
        if (state.replaced === (instruction.op === "t")) state.next = instruction.target;
        state.replaced = false;
        return;
      case "n":
      case "N":
        return this.mustLookAhead ? this.retryAfter("input") : this.advance(instruction.op);
      case "p":
        return this.printSpace();
      case "P": {
        const end = this.firstLineEnd();
        return end < 0 ? this.printSpace() : this.write(state.space.slice(0, end + 1));
      }
      case "d":
        return this.endCycle(false);
      case "D": {
        const end = this.firstLineEnd();
        if (end < 0) return this.endCycle(false);
        state.space = state.space.slice(end + 1);
        state.next = 0;
        return;
      }
      case "a":
        state.appended = this.join(state.appended ?? "", instruction.text);
        return;
      case "i":
        return this.writeText(instruction.text);
      case "c":
        if (instruction.range === undefined || (state.ranges[instruction.range] as number) < 0)
          this.writeText(instruction.text);
        return this.endCycle(false);
      case "=":
        return this.write(state.lineNumber + terminator);
      case "F":
        return this.write(state.path + terminator);
      case "q":
      case "Q":
        if (instruction.op === "q") {
          this.endCycle(!this.quiet);
          this.write("");
        }
        state.exitCode = instruction.exitCode;
        return "quit";
      case "g":
      case "G":
      case "h":
      case "H":
      case "x":
      case "z":
        return this.move(instruction.op);
      default:
        return instruction;
    }
  }

  private move(op: "g" | "G" | "h" | "H" | "x" | "z"): undefined {
    const { state, terminator } = this;
    const { space, hold, spaceEnds, holdEnds } = state;
    if (op === "z") state.space = "";
    if (op === "g" || op === "G" || op === "x") {
      state.space = op === "G" ? this.join(space, terminator + hold) : hold;
      state.spaceEnds = holdEnds;
    }
    if (op === "h" || op === "H" || op === "x") {
      state.hold = op === "H" ? this.join(hold, terminator + space) : space;
      state.holdEnds = spaceEnds;
    }
  }

  private advance(op: "n" | "N"): undefined {
    const { state } = this;
    if (this.isLastLine) return this.endCycle(!this.quiet);
    if (op === "n" && !this.quiet) this.printSpace();
    this.writeAppended();
    state.space = op === "n" ? this.readLine() : this.join(state.space, this.terminator + this.readLine());
  }

  private retryAfter(pause: Pause): Pause {
    this.state.next--;
    return pause;
  }

  private get mustLookAhead(): boolean {
    return this.isLastLine && !this.state.ended;
  }

  private get isLastLine(): boolean {
    return this.state.offset >= this.state.block.length && !this.state.ahead;
  }

  private readLine(): string {
    const { state } = this;
    if (state.offset >= state.block.length) Object.assign(state, state.ahead, { offset: 0, ahead: undefined });
    const { block, offset } = state;
    const found = block.indexOf(this.terminator, offset);
    const end = found < 0 ? block.length : found;
    state.offset = end + 1;
    state.spaceEnds = found >= 0;
    state.replaced = false;
    state.lineNumber++;
    return block.slice(offset, end);
  }

  private firstLineEnd(): number {
    const end = this.state.space.indexOf(this.terminator);
    this.steps += (end < 0 ? this.state.space.length : end) >> 6;
    return end;
  }

  private join(left: string, right: string): string {
    this.budget.checkSize(left.length + right.length);
    return compacted(left + right);
  }

  private endCycle(prints: boolean): undefined {
    if (prints) this.printSpace();
    this.writeAppended();
    this.state.next = betweenCycles;
  }

  private writeAppended(): void {
    const { state } = this;
    if (state.appended === undefined) return;
    this.write(state.appended);
    state.appended = undefined;
  }

  private writeText(text: string): undefined {
    if (text !== "") this.write(text.slice(0, -1) + this.terminator);
  }

  private printSpace(): undefined {
    const { state } = this;
    this.write(state.spaceEnds ? state.space + this.terminator : state.space);
    state.owesTerminator = !state.spaceEnds;
  }

  write(text: string): undefined {
    const { state } = this;
    state.output += state.owesTerminator ? this.terminator + text : text;
    state.owesTerminator = false;
  }

  /** A search comes before any change of state, so that the instruction can be run again after a wait. */
  private selects({ from, to }: SedSelection): Maybe<boolean> {
    if (!to) return this.matches(from);
    const { ranges, lineNumber } = this.state;
    const index = this.state.next - 1;
    let end = ranges[index] as number;
    if (end < 0) {
      // A range from a line that was passed over still starts, once.
      const starts = from.type === "line" ? end === idle && lineNumber >= from.line : this.matches(from);
      if (starts !== true) return starts;
      end = lastLineOf(to, lineNumber);
      ranges[index] = end;
      if (to.type === "match" && !(from.type === "line" && from.line === 0)) return true;
      if (to.type === "line" && (from.type !== "line" || from.line === lineNumber)) end = Math.max(end, lineNumber);
    }
    const ends = "count" in to || to.type === "line" ? lineNumber >= end : this.matches(to);
    if (ends === true) ranges[index] = closed;
    return typeof ends === "boolean" ? to.type !== "line" || lineNumber <= end : ends;
  }

  private matches(address: Address): Maybe<boolean> {
    const { lineNumber, space } = this.state;
    if (address.type === "line") return lineNumber === address.line;
    if (address.type === "last") return this.isLastLine;
    if (address.type === "every")
      return lineNumber >= address.first && (lineNumber - address.first) % address.step === 0;
    const regex = this.resolve(address.regex);
    this.steps += space.length >> 4;
    return this.guarded ? regex.native.test(space) : this.search(regex, () => regex.test(space, this.budget));
  }

  private replace(regex: Regex, replacement: Replacement): Maybe<Replaced> {
    const { space } = this.state;
    this.steps += space.length >> 4;
    if (this.guarded) return regex.native.replace(space, replacement, this.budget.limits.valueSize);
    return this.search(regex, () => regex.replace(space, replacement, this.budget));
  }

  private search<T>(regex: Regex, start: () => Maybe<T>): Maybe<T> {
    if (!this.wantsGuard && regex.needsGuard(this.state.space.length)) {
      this.wantsGuard = true;
      this.steps = stepsPerTurn;
    }
    const { awaited } = this;
    this.awaited = undefined;
    const outcome = awaited ? (awaited.result as T) : start();
    if (!(outcome instanceof Promise)) return outcome;
    return outcome.then((result) => {
      this.awaited = { result };
      return result;
    });
  }

  private resolve(regex = this.state.lastRegex): Regex {
    if (!regex)
      throw new ShellError("no previous regular expression", { hint: "The pattern is empty. Is a variable unset?" });
    this.state.lastRegex = regex;
    return regex;
  }
}

/** Where a range that starts at this line ends, or 0 if numbers do not say. */
function lastLineOf(to: NonNullable<SedSelection["to"]>, start: number): number {
  if (to.type === "line") return to.line;
  if (to.type === "following") return start + to.count;
  return to.type === "multiple" && to.count > 0 ? start + to.count - (start % to.count) : 0;
}
