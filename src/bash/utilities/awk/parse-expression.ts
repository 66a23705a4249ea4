import { decodeString } from "./escapes.js";
import {
  type ArrayName,
  type AssignableNode,
  type Expression,
  type Getline,
  isTarget,
  type Redirection,
} from "./syntax.js";
import type { Tokens } from "./tokens.js";
import { literalValue } from "./values.js";

/** From the loosest to the tightest. `concat` has no symbol. */
const operatorGroups = ["?", "||", "&&", "in", "~ !~", "< <= == != >= >", "|", "concat", "+ -", "* / %", "^ **"];
const levels = new Map(operatorGroups.flatMap((group, level) => group.split(" ").map((text) => [text, level])));
const levelOf = (operator: string): number => levels.get(operator) ?? -1;
const assignment = /^([-+*/%^]|\*\*)?=$/;
const steps = new Map([
  ["++", 1],
  ["--", -1],
]);

export class ExpressionParser {
  private readonly tokens: Tokens;
  /** In the arguments of `print`, a bare `>` or `|` redirects. */
  private printing = false;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
  }

  /** An expression whose operators bind at least as tightly as `lowest`. */
  expression(lowest = 0): Expression {
    let left = this.operand();
    for (let operator = this.operator(); levelOf(operator) >= lowest; operator = this.operator()) {
      left = this.infix(operator, left);
    }
    return left;
  }

  printArguments(): Expression[] {
    this.printing = true;
    const args = this.list();
    this.printing = false;
    return args.length === 1 && args[0]?.kind === "group" ? args[0].items : args;
  }

  outputRedirection(): Redirection | undefined {
    if (![">", ">>", "|"].includes(this.tokens.symbol())) return undefined;
    return { operator: this.tokens.next().text, name: this.expression(levelOf("concat")) };
  }

  arrayName(): ArrayName {
    let node: ArrayName = { kind: "variable", name: this.tokens.expectName() };
    while (this.tokens.accept("[")) node = { kind: "element", array: node, subscripts: this.enclosed("]") };
    return node;
  }

  private operator(): string {
    const { tokens } = this;
    const symbol = tokens.symbol();
    if (symbol === "") return tokens.peek().type === "end" ? "" : "concat";
    if (["$", "(", "!", "++", "--"].includes(symbol)) return "concat";
    if (symbol === "|") return tokens.symbol(1) === "getline" ? symbol : "";
    return symbol === ">" && this.printing ? "" : symbol;
  }

  private infix(operator: string, left: Expression): Expression {
    const { tokens } = this;
    const level = levelOf(operator);
    if (operator === "concat") {
      const parts = [left];
      while (this.operator() === "concat") parts.push(this.expression(level + 1));
      return { kind: "concat", parts };
    }
    tokens.next();
    if (operator === "?") return this.conditional(left);
    if (operator === "in") {
      return { kind: "in", subscripts: left.kind === "group" ? left.items : [left], array: this.arrayName() };
    }
    if (operator === "|") {
      tokens.expect("getline");
      return { kind: "getline", target: this.optionalTarget(), from: { operator, name: left } };
    }
    if (operator === "&&" || operator === "||") tokens.skipNewlines();
    if (level === levelOf("^")) return { kind: "binary", operator: "^", left, right: this.expression(level) };
    return { kind: "binary", operator, left, right: this.expression(level + 1) };
  }

  private conditional(test: Expression): Expression {
    this.tokens.skipNewlines();
    const yes = this.expression();
    this.tokens.expect(":");
    this.tokens.skipNewlines();
    return { kind: "conditional", test, yes, no: this.expression() };
  }

  private operand(): Expression {
    const { tokens } = this;
    if (["-", "+", "!"].includes(tokens.symbol())) {
      return { kind: "unary", operator: tokens.next().text, operand: this.expression(levelOf("^")) };
    }
    const target = this.primary();
    if (!isTarget(target)) return target;
    const step = steps.get(tokens.symbol());
    if (step) {
      tokens.next();
      return { kind: "postfix", step, target };
    }
    if (!assignment.test(tokens.symbol())) return target;
    const operator = tokens.next().text.slice(0, -1).replace("**", "^");
    return { kind: "assign", operator, target, value: this.expression() };
  }

  private primary(): Expression {
    const { tokens } = this;
    const { type, text } = tokens.peek();
    if (type === "name" || text === "$") return this.target();
    if (type === "end" || (type === "symbol" && !["(", "++", "--", "getline"].includes(text))) {
      throw tokens.unexpected("a value");
    }
    tokens.next();
    if (type === "number") return { kind: "number", value: literalValue(text) };
    if (type === "string") return { kind: "string", value: decodeString(text.slice(1, -1)) };
    if (type === "regex") return { kind: "regex", source: text.slice(1, -1) };
    if (type === "call" || type === "builtin") return { kind: type, name: text, args: this.callArguments(text) };
    if (text === "(") return { kind: "group", items: this.enclosed(")") };
    if (text === "getline") return this.getline();
    const value: Expression = { kind: "number", value: steps.get(text) as number };
    return { kind: "assign", operator: "+", target: this.target(), value };
  }

  private target(): AssignableNode {
    if (!this.tokens.accept("$")) return this.arrayName();
    return { kind: "field", index: ["-", "+", "!"].includes(this.tokens.symbol()) ? this.operand() : this.primary() };
  }

  private optionalTarget(): AssignableNode | undefined {
    return this.tokens.peek().type === "name" || this.tokens.symbol() === "$" ? this.target() : undefined;
  }

  private getline(): Getline {
    const target = this.optionalTarget();
    if (!this.tokens.accept("<")) return { kind: "getline", target };
    return { kind: "getline", target, from: { operator: "<", name: this.expression(levelOf("+")) } };
  }

  private callArguments(name: string): Expression[] {
    if (name === "length" && this.tokens.symbol() !== "(") return [];
    this.tokens.expect("(");
    return this.tokens.accept(")") ? [] : this.enclosed(")");
  }

  private enclosed(closer: string): Expression[] {
    const { printing } = this;
    this.printing = false;
    const items = this.list();
    this.printing = printing;
    this.tokens.expect(closer);
    return items;
  }

  private list(): Expression[] {
    const items = [this.expression()];
    while (this.tokens.accept(",")) {
      this.tokens.skipNewlines();
      items.push(this.expression());
    }
    return items;
  }
}
