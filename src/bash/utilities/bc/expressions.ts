import type { Context } from "../../command/context.js";
import { enforce, entryOverhead } from "../../runtime/limits.js";
import { type Task, wait } from "../../runtime/task.js";
import {
  add,
  type Decimal,
  digitCount,
  divide,
  integer,
  multiply,
  negate,
  parseDecimal,
  power,
  remainder,
  squareRoot,
  subtract,
} from "./decimal.js";
import type { BcInstruction, BcMachine } from "./machine.js";
import type { BcScanner } from "./scanner.js";

type Operation = (left: Decimal, right: Decimal, scale: number) => Decimal;

/** Where a jump leads; it is filled in when that place is reached. */
export interface JumpLabel {
  position: number;
}

/** From the loosest to the tightest. */
const operatorGroups = ["||", "&&", "< <= == != >= >", "+ -", "* / %", "^"];
const levels = new Map(operatorGroups.flatMap((group, level) => group.split(" ").map((text) => [text, level])));
const levelOf = (operator: string): number => levels.get(operator) ?? -1;

const comparison =
  (holds: (difference: bigint) => boolean): Operation =>
  (left, right) =>
    integer(holds(subtract(left, right).units));
const operations: Record<string, Operation> = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
  "^": power,
  "<": comparison((difference) => difference < 0n),
  "<=": comparison((difference) => difference <= 0n),
  "==": comparison((difference) => difference === 0n),
  "!=": comparison((difference) => difference !== 0n),
  ">=": comparison((difference) => difference >= 0n),
  ">": comparison((difference) => difference > 0n),
};
const functions = new Map<string, (value: Decimal, scale: number) => Decimal>([
  ["sqrt", squareRoot],
  ["length", (value) => integer(digitCount(value))],
  ["scale", (value) => integer(value.scale)],
]);

function operate(machine: BcMachine, operator: string, left: Decimal, right: Decimal): Decimal {
  if (operator === "^" && right.scale > 0) machine.warn("the exponent's fraction is dropped; with -l, use e(y*l(x))");
  return (operations[operator] as Operation)(left, right, machine.settings.scale);
}

/** Compiles expressions to instructions that leave their value on the stack. */
export class BcCompiler {
  protected code: BcInstruction[] = [];
  protected readonly scanner: BcScanner;
  protected readonly io: Context;
  protected depth = 0;

  constructor(scanner: BcScanner, io: Context) {
    this.scanner = scanner;
    this.io = io;
  }

  protected emit(instruction: BcInstruction): void {
    this.io.hold(entryOverhead);
    this.code.push(instruction);
  }

  /** With `when`, it takes a value and jumps only if that is its truth. */
  protected jump(label: JumpLabel, when?: boolean): void {
    this.emit((machine) => {
      if (when === undefined || (machine.pop().units !== 0n) === when) machine.frame.position = label.position;
    });
  }

  protected mark(label: JumpLabel = { position: 0 }): JumpLabel {
    label.position = this.code.length;
    return label;
  }

  protected *nested<T>(task: Task<T>): Task<T> {
    enforce(this.io.budget.limits, "depth", ++this.depth);
    yield* wait(this.io.budget.spend(16));
    const result = yield* task;
    this.depth--;
    return result;
  }

  /** Says whether it is a bare assignment, whose value is not printed. */
  protected *expression(lowest = 0): Task<boolean> {
    const { scanner } = this;
    let silent = yield* this.nested(this.operand());
    while (levelOf(scanner.token) >= lowest) {
      silent = false;
      const operator = scanner.next();
      const right = this.nested(this.expression(levelOf(operator) + (operator === "^" ? 0 : 1)));
      if (operator === "&&" || operator === "||") yield* this.logical(operator === "||", right);
      else {
        yield* right;
        this.emit((machine) => {
          const last = machine.pop();
          machine.push(operate(machine, operator, machine.pop(), last));
        });
      }
    }
    return silent;
  }

  private *logical(settledBy: boolean, right: Task<boolean>): Task {
    const [settled, end] = [{ position: 0 }, { position: 0 }];
    this.jump(settled, settledBy);
    yield* right;
    this.transform((value) => integer(value.units !== 0n));
    this.jump(end);
    this.mark(settled);
    this.emit((machine) => machine.push(integer(settledBy)));
    this.mark(end);
  }

  private transform(change: (value: Decimal, scale: number) => Decimal): void {
    this.emit((machine) => machine.push(change(machine.pop(), machine.settings.scale)));
  }

  private *operand(): Task<boolean> {
    const { scanner } = this;
    if (scanner.atName || scanner.token === ".") return yield* this.named();
    if (/^\.?[\dA-Z]/.test(scanner.token)) {
      const text = scanner.token.replaceAll("\\\n", "");
      if (text.indexOf(".") !== text.lastIndexOf(".")) throw scanner.error();
      scanner.next();
      this.emit((machine) => machine.push(parseDecimal(text, machine.inputBase)));
    } else if (scanner.accept("-")) {
      yield* this.nested(this.operand());
      this.transform(negate);
    } else if (scanner.accept("!")) {
      yield* this.expression(levelOf("<"));
      this.transform((value) => integer(value.units === 0n));
    } else if (scanner.token === "++" || scanner.token === "--") {
      const operator = scanner.next().charAt(0);
      this.step(yield* this.subscripted(scanner.expectName()), operator, "new");
    } else yield* this.parenthesized();
    return false;
  }

  protected *parenthesized(): Task {
    this.scanner.expect("(");
    yield* this.expression();
    this.scanner.expect(")");
  }

  private *named(): Task<boolean> {
    const { scanner } = this;
    const word = scanner.next().replace(".", "last");
    if (scanner.token === "(") {
      yield* this.call(word);
      return false;
    }
    const name = yield* this.subscripted(word);
    if (/^[-+*/%^]?=$/.test(scanner.token)) {
      const operator = scanner.next().slice(0, -1);
      yield* this.expression(levelOf("+"));
      this.update(name, operator, "new");
      return true;
    }
    if (scanner.token === "++" || scanner.token === "--") this.step(name, scanner.next().charAt(0), "old");
    else this.emit((machine) => machine.push(machine.load(name, name.endsWith("[]") ? machine.pop() : undefined)));
    return false;
  }

  /** Leaves an element's index on the stack. */
  private *subscripted(name: string): Task<string> {
    if (!this.scanner.accept("[")) return name;
    yield* this.expression();
    this.scanner.expect("]");
    return `${name}[]`;
  }

  private step(name: string, operator: string, result: "old" | "new"): void {
    this.emit((machine) => machine.push(integer(1)));
    this.update(name, operator, result);
  }

  private update(name: string, operator: string, result: "old" | "new"): void {
    this.emit((machine) => {
      const operand = machine.pop();
      const index = name.endsWith("[]") ? machine.pop() : undefined;
      const old = machine.load(name, index);
      const value = operator ? operate(machine, operator, old, operand) : operand;
      machine.store(name, value, index);
      machine.push(result === "old" ? old : value);
    });
  }

  private *call(name: string): Task {
    const { scanner } = this;
    const builtin = functions.get(name);
    if (builtin) {
      yield* this.parenthesized();
      return this.transform(builtin);
    }
    let count = 0;
    for (scanner.expect("("); !scanner.accept(")"); count++) {
      if (count > 0) scanner.expect(",");
      const array = scanner.acceptArray();
      if (array) this.emit((machine) => machine.push(machine.storage(array)));
      else yield* this.expression();
    }
    this.emit((machine) => machine.call(name, count));
  }
}
