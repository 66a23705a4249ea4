import { entryOverhead } from "../../runtime/limits.js";
import { type Task, wait } from "../../runtime/task.js";
import { controlEscapes } from "../../text/escapes.js";
import { LineError, zero } from "./decimal.js";
import { BcCompiler, type JumpLabel } from "./expressions.js";
import type { BcInstruction, BcMachine } from "./machine.js";

const printEscapes: Record<string, string> = { ...controlEscapes, e: "", E: "", v: "", q: '"', "\\": "\\" };
const discard: BcInstruction = (machine) => machine.pop();

/** Compiles and runs a program a line at a time, as bc does: a faulty line is reported and skipped. */
export class BcInterpreter extends BcCompiler {
  private loop: { next: JumpLabel; end: JumpLabel } | undefined;
  private inFunction = false;
  private quitting = false;

  *run(machine: BcMachine): Task {
    while (this.scanner.token !== "" && !machine.halted) {
      const code = yield* this.line();
      if (this.quitting) machine.halted = true;
      else yield* machine.run(code);
      this.io.hold(-code.length * entryOverhead);
      yield* wait(this.io.budget.tick());
    }
  }

  private *line(): Task<BcInstruction[]> {
    this.code = [];
    this.depth = 0;
    this.loop = undefined;
    this.inFunction = false;
    try {
      yield* this.statementsUntil("\n");
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      this.scanner.skipLine();
      this.code = [];
      this.emit((machine) => machine.warn(error.message));
    }
    return this.code;
  }

  private *statementsUntil(closer: string): Task {
    const { scanner } = this;
    while (!scanner.accept(closer) && !(closer === "\n" && scanner.token === "")) {
      if (scanner.accept(";") || scanner.accept("\n")) yield* wait(this.io.budget.spend(1));
      else if (closer === "\n" && scanner.accept("define")) yield* this.definition();
      else {
        yield* this.statement();
        if (!scanner.atStatementEnd) throw scanner.error();
      }
    }
  }

  private statement(): Task {
    this.scanner.skipNewlines();
    return this.nested(this.bareStatement());
  }

  private *bareStatement(): Task {
    const { scanner, loop } = this;
    if (scanner.accept("{")) yield* this.statementsUntil("}");
    else if (scanner.accept("if")) yield* this.ifStatement();
    else if (scanner.accept("while")) yield* this.whileStatement();
    else if (scanner.accept("for")) yield* this.forStatement();
    else if (scanner.accept("print")) yield* this.print();
    else if (loop && scanner.accept("break")) this.jump(loop.end);
    else if (loop && scanner.accept("continue")) this.jump(loop.next);
    else if (this.inFunction && scanner.accept("return")) yield* this.returnStatement();
    else if (scanner.accept("quit")) this.quitting = true;
    else if (scanner.accept("halt")) this.emit((machine) => Object.assign(machine, { halted: true }));
    else if (scanner.token.length > 1 && scanner.token[0] === '"') this.printText(scanner.next().slice(1, -1));
    else if (yield* this.expression()) this.emit(discard);
    else {
      this.emit((machine) => machine.printNumber(machine.pop()));
      this.printText("\n");
    }
  }

  private *ifStatement(): Task {
    const [otherwise, end] = [{ position: 0 }, { position: 0 }];
    yield* this.parenthesized();
    this.jump(otherwise, false);
    yield* this.statement();
    this.jump(end);
    this.mark(otherwise);
    if (this.scanner.accept("else")) yield* this.statement();
    this.mark(end);
  }

  private *whileStatement(): Task {
    const [next, end] = [this.mark(), { position: 0 }];
    yield* this.parenthesized();
    this.jump(end, false);
    yield* this.loopBody(next, end);
  }

  private *forStatement(): Task {
    const [body, end] = [{ position: 0 }, { position: 0 }];
    this.scanner.expect("(");
    if (yield* this.clause(";")) this.emit(discard);
    const test = this.mark();
    if (yield* this.clause(";")) this.jump(end, false);
    this.jump(body);
    const next = this.mark();
    if (yield* this.clause(")")) this.emit(discard);
    this.jump(test);
    this.mark(body);
    yield* this.loopBody(next, end);
  }

  /** Says whether there is an expression before the closer. */
  private *clause(closer: string): Task<boolean> {
    if (this.scanner.accept(closer)) return false;
    yield* this.expression();
    this.scanner.expect(closer);
    return true;
  }

  private *loopBody(next: JumpLabel, end: JumpLabel): Task {
    const outer = this.loop;
    this.loop = { next, end };
    yield* this.statement();
    this.loop = outer;
    this.jump(next);
    this.mark(end);
  }

  private *print(): Task {
    const { scanner } = this;
    do {
      if (scanner.token.length > 1 && scanner.token[0] === '"') {
        this.printText(
          scanner
            .next()
            .slice(1, -1)
            .replace(/\\(.?)/gs, (_, letter: string) => printEscapes[letter] ?? ""),
        );
      } else {
        yield* this.expression();
        this.emit((machine) => machine.printNumber(machine.pop()));
      }
    } while (scanner.accept(","));
  }

  private printText(text: string): void {
    this.emit((machine) => machine.print(text));
  }

  private *returnStatement(): Task {
    if (this.scanner.atStatementEnd) this.emit((machine) => machine.push(zero));
    else yield* this.expression();
    this.emit((machine) => machine.leave());
  }

  private *definition(): Task {
    const { scanner, code: outer } = this;
    const name = scanner.expectName();
    scanner.expect("(");
    const parameters = scanner.token === ")" ? [] : this.names();
    scanner.expect(")");
    scanner.skipNewlines();
    scanner.expect("{");
    scanner.skipNewlines();
    const autos = scanner.accept("auto") ? this.names() : [];
    const code: BcInstruction[] = [];
    this.code = code;
    this.inFunction = true;
    yield* this.statementsUntil("}");
    this.emit((machine) => machine.push(zero));
    this.emit((machine) => machine.leave());
    this.inFunction = false;
    this.code = outer;
    this.emit((machine) => machine.functions.set(name, { parameters, autos, code }));
  }

  private names(): string[] {
    const names: string[] = [];
    do names.push(this.scanner.acceptArray() ?? this.scanner.expectName());
    while (this.scanner.accept(","));
    return names;
  }
}
