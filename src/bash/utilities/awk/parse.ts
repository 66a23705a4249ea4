import { ExpressionParser } from "./parse-expression.js";
import {
  type AwkProgram,
  type Expression,
  type Print,
  phases,
  type Rule,
  type Statement,
  type Switch,
} from "./syntax.js";
import { programError, Tokens } from "./tokens.js";

export function parseProgram(source: string): AwkProgram {
  return new Parser(new Tokens(source)).program();
}

class Parser {
  private readonly tokens: Tokens;
  private readonly expressions: ExpressionParser;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionParser(tokens);
  }

  program(): AwkProgram {
    const { tokens } = this;
    const program: AwkProgram = { BEGIN: [], END: [], BEGINFILE: [], ENDFILE: [], rules: [], functions: new Map() };
    for (this.skipSeparators(); tokens.peek().type !== "end"; this.skipSeparators()) {
      const phase = phases.find((name) => tokens.accept(name));
      if (phase) program[phase].push(this.block());
      else if (tokens.accept("function") || tokens.accept("func")) this.userFunction(program);
      else program.rules.push(this.rule());
    }
    return program;
  }

  private userFunction({ functions }: AwkProgram): void {
    const { tokens } = this;
    if (!["call", "name"].includes(tokens.peek().type)) throw tokens.unexpected("a function name that is not built in");
    const name = tokens.next().text;
    if (functions.has(name)) throw programError(`function ${name} is defined twice`);
    const parameters: string[] = [];
    tokens.expect("(");
    while (!tokens.accept(")")) {
      if (parameters.length > 0) tokens.expect(",");
      tokens.skipNewlines();
      parameters.push(tokens.expectName());
    }
    if (new Set(parameters).size < parameters.length) throw programError(`function ${name} repeats a parameter`);
    tokens.skipNewlines();
    functions.set(name, { parameters, body: this.block() });
  }

  private rule(): Rule {
    const { tokens } = this;
    const pattern = tokens.symbol() === "{" ? undefined : this.expressions.expression();
    let until: Expression | undefined;
    if (tokens.accept(",")) {
      tokens.skipNewlines();
      until = this.expressions.expression();
    }
    if (tokens.symbol() === "{") return { pattern, until, action: this.block() };
    this.endStatement();
    return { pattern, until, action: { kind: "print", args: [], to: undefined } };
  }

  private block(): Statement {
    this.tokens.expect("{");
    const body = this.statementsBefore("}");
    this.tokens.expect("}");
    return { kind: "block", body };
  }

  private statementsBefore(...closers: string[]): Statement[] {
    const body: Statement[] = [];
    for (this.skipSeparators(); !closers.includes(this.tokens.symbol()); this.skipSeparators()) {
      if (this.tokens.peek().type === "end") throw this.tokens.unexpected('"}"');
      body.push(this.statement());
    }
    return body;
  }

  private statement(): Statement {
    const { tokens } = this;
    tokens.skipNewlines();
    if (tokens.symbol() === "{") return this.block();
    if (tokens.accept(";")) return { kind: "block", body: [] };
    if (tokens.accept("if")) return this.ifStatement();
    if (tokens.accept("while")) return { kind: "for", test: this.parenthesized(), body: this.statement() };
    if (tokens.accept("for")) return this.forStatement();
    if (tokens.accept("switch")) return this.switchStatement();
    const statement = tokens.accept("do") ? this.doStatement() : this.simpleStatement();
    this.endStatement();
    return statement;
  }

  private simpleStatement(): Statement {
    const { tokens, expressions } = this;
    const kind = (
      ["print", "printf", "delete", "exit", "return", "break", "continue", "next", "nextfile"] as const
    ).find((word) => tokens.accept(word));
    switch (kind) {
      case undefined:
        return { kind: "expression", value: expressions.expression() };
      case "print":
      case "printf":
        return this.print(kind);
      case "delete":
        return { kind, target: expressions.arrayName() };
      case "exit":
      case "return":
        return { kind, value: this.atStatementEnd() ? undefined : expressions.expression() };
      default:
        return { kind };
    }
  }

  private print(kind: Print["kind"]): Print {
    const bare = kind === "print" && (this.atStatementEnd() || [">", ">>", "|"].includes(this.tokens.symbol()));
    return { kind, args: bare ? [] : this.expressions.printArguments(), to: this.expressions.outputRedirection() };
  }

  private ifStatement(): Statement {
    const test = this.parenthesized();
    const yes = this.statement();
    this.tokens.skipNewlines();
    return { kind: "if", test, yes, no: this.tokens.accept("else") ? this.statement() : undefined };
  }

  private doStatement(): Statement {
    const body = this.statement();
    this.tokens.skipNewlines();
    this.tokens.expect("while");
    return { kind: "do", body, test: this.parenthesized() };
  }

  private forStatement(): Statement {
    const { tokens } = this;
    tokens.expect("(");
    const start = tokens.symbol() === ";" ? undefined : this.simpleStatement();
    if (start?.kind === "expression" && start.value.kind === "in") {
      const [key] = start.value.subscripts;
      if (key?.kind === "variable" && tokens.accept(")")) {
        return { kind: "forIn", key, array: start.value.array, body: this.statement() };
      }
    }
    tokens.expect(";");
    tokens.skipNewlines();
    const test = tokens.symbol() === ";" ? undefined : this.expressions.expression();
    tokens.expect(";");
    tokens.skipNewlines();
    const step = tokens.symbol() === ")" ? undefined : this.simpleStatement();
    tokens.expect(")");
    return { kind: "for", start, test, step, body: this.statement() };
  }

  private switchStatement(): Switch {
    const { tokens } = this;
    const subject = this.parenthesized();
    const cases: Switch["cases"] = [];
    tokens.skipNewlines();
    tokens.expect("{");
    tokens.skipNewlines();
    while (!tokens.accept("}")) {
      let label: Expression | undefined;
      if (cases.some((other) => !other.label) || !tokens.accept("default")) {
        tokens.expect("case");
        label = this.expressions.expression();
      }
      tokens.expect(":");
      cases.push({ label, body: this.statementsBefore("case", "default", "}") });
    }
    return { kind: "switch", subject, cases };
  }

  private parenthesized(): Expression {
    this.tokens.expect("(");
    const inner = this.expressions.expression();
    this.tokens.expect(")");
    return inner;
  }

  private atStatementEnd(): boolean {
    return this.tokens.peek().type === "end" || [";", "\n", "}"].includes(this.tokens.symbol());
  }

  private endStatement(): void {
    if (!this.atStatementEnd()) throw this.tokens.unexpected('";" or a new line');
    this.tokens.accept(";");
  }

  private skipSeparators(): void {
    while (this.tokens.accept("\n") || this.tokens.accept(";"));
  }
}
