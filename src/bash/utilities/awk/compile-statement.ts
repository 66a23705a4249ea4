import { ExpressionCompiler } from "./compile-expression.js";
import type { Symbols } from "./symbols.js";
import {
  type Phase,
  type Print,
  type Rule,
  type Statement,
  type Switch,
  type UserFunction,
  wholeRecord,
} from "./syntax.js";
import { programError } from "./tokens.js";

/** Compiles one generator: a function of the program, its rules, or all blocks of one phase. */
export class BodyCompiler {
  private readonly symbols: Symbols;
  private readonly expressions: ExpressionCompiler;
  private readonly owner: Phase | "rules" | UserFunction;
  private readonly locals: string[];
  /** Runs before each statement and each turn of a loop. */
  private readonly step: string;
  private readonly enclosing: ("loop" | "switch")[] = [];

  constructor(symbols: Symbols, owner: Phase | "rules" | UserFunction) {
    const definition = typeof owner === "string" ? undefined : owner;
    this.symbols = symbols;
    this.owner = owner;
    this.expressions = new ExpressionCompiler(symbols, definition);
    this.locals = definition?.parameters.map((_, position) => `l${position}`) ?? [];
    this.step = `if (--runtime.credit < 0) yield* runtime.pause(${this.locals.join(", ")});`;
  }

  phase(blocks: Statement[]): string {
    return this.generator(this.statements(blocks));
  }

  /** `inRange` outlives the generator, which is started again after a `next` inside a function. */
  rules(rules: Rule[]): string {
    return this.generator(`records: for (;;) {
      ${this.step}
      const text = input.buffered() ?? (yield* input.next());
      if (text === undefined) return;
      if (!record.load(text)) yield* record.split();
      ${rules.map((rule, index) => this.rule(rule, `inRange[${index}]`)).join("\n")}
    }`);
  }

  userFunction(definition: UserFunction): string {
    const arrays = this.locals.filter((_, position) => this.symbols.takesArray(definition, position));
    return this.generator(`${arrays.map((id) => `const owns_${id} = ${id} === undefined;`).join("")}
      runtime.enter();
      try { ${this.statement(definition.body)} } finally {
        runtime.depth--;
        ${arrays.map((id) => `if (owns_${id}) discard(${id}, runtime);`).join("")}
      }`);
  }

  private generator(body: string): string {
    return `function* (${this.locals.join(", ")}) { ${this.expressions.declarations()}\n${body} }`;
  }

  private rule({ pattern, until, action }: Rule, inRange: string): string {
    if (!pattern) return this.statement(action);
    const starts = this.expressions.condition(pattern);
    if (!until) return `${this.step} if (${starts}) { ${this.statement(action)} }`;
    const ends = this.expressions.condition(until);
    return `${this.step} if (${inRange} || ${starts}) { ${inRange} = !${ends}; ${this.statement(action)} }`;
  }

  private statements(nodes: Statement[]): string {
    return nodes.map((node) => this.statement(node)).join("\n");
  }

  private statement(node: Statement | undefined): string {
    if (!node) return "";
    this.expressions.reuseTemporaries();
    return node.kind === "block" ? this.statements(node.body) : `${this.step} ${this.action(node)}`;
  }

  private action(node: Exclude<Statement, { kind: "block" }>): string {
    const { expressions } = this;
    switch (node.kind) {
      case "expression":
        return `${expressions.value(node.value)};`;
      case "print":
      case "printf":
        return this.print(node);
      case "if":
        return `if (${expressions.condition(node.test)}) { ${this.statement(node.yes)} } else { ${this.statement(node.no)} }`;
      case "for": {
        const test = node.test ? `if (!${expressions.condition(node.test)}) break;` : "";
        return `${this.statement(node.start)} ${this.loop(this.statement(node.step), test, node.body)}`;
      }
      case "do":
        return this.loop(`if (!${expressions.condition(node.test)}) break;`, "", node.body);
      case "forIn":
        return `for (const key of yield* loopKeys(runtime, ${expressions.array(node.array)})) {
          ${this.step} ${expressions.assign(node.key, "String(key)")}; ${this.within("loop", [node.body])} }`;
      case "switch":
        return this.switch(node);
      case "delete":
        if (node.target.kind === "variable") return `${expressions.array(node.target)}.clear();`;
        return `${expressions.array(node.target.array)}.delete(${expressions.key(node.target.subscripts)});`;
      case "exit":
        return `${node.value ? `runtime.exitCode = ${expressions.number(node.value)} & 255;` : ""} throw jumps.exit;`;
      case "return":
        if (typeof this.owner === "string") throw programError("return is allowed only in a function");
        return `return ${node.value ? `scalar(${expressions.value(node.value)})` : ""};`;
      case "break":
      case "continue":
        if (!this.enclosing.some((kind) => kind === "loop" || node.kind === "break")) {
          throw programError(`${node.kind} is allowed only in a loop; next goes to the next line`);
        }
        return `${node.kind};`;
      case "next":
      case "nextfile":
        return this.next(node.kind);
    }
  }

  /** `between` runs before every turn but the first, which is where `continue` must lead. */
  private loop(between: string, test: string, body: Statement): string {
    return `for (let first = true; ; first = false) {
      if (!first) { ${between} } ${this.step} ${test} ${this.within("loop", [body])} }`;
  }

  private within(kind: "loop" | "switch", body: Statement[]): string {
    this.enclosing.push(kind);
    const js = this.statements(body);
    this.enclosing.pop();
    return js;
  }

  private next(word: "next" | "nextfile"): string {
    const { owner } = this;
    const skip = word === "nextfile" ? "input.skipFile();" : "";
    if (owner === "rules") return `${skip} continue records;`;
    if (typeof owner !== "string") return `${skip} throw jumps.next;`;
    if (owner === "BEGINFILE" && skip) return `${skip} return;`;
    throw programError(`${word} is not allowed in ${owner}`);
  }

  private switch({ subject, cases }: Switch): string {
    const { expressions } = this;
    const value = expressions.temporary();
    const start = `${value} = ${expressions.value(subject)};`;
    const heads = cases.map(({ label }) => {
      if (!label) return "default";
      if (label.kind === "regex") return `case ${expressions.matches(`runtime.text(${value})`, label)}`;
      return `case runtime.compare(${value}, ${expressions.value(label)}) === 0`;
    });
    const branches = cases.map(({ body }, index) => `${heads[index]}: ${this.within("switch", body)}`);
    return `${start} switch (true) { ${branches.join("\n")} }`;
  }

  private print(node: Print): string {
    const { expressions } = this;
    const text = expressions.temporary();
    let sink = "streams.stdout";
    if (node.to) {
      const name = expressions.temporary();
      sink = `(streams.openSink(${name} = ${expressions.text(node.to.name)}) ?? (yield* streams.newSink(${name}, "${node.to.operator}")))`;
    }
    return `${text} = ${this.printed(node)}; ${expressions.awaited(`${sink}.write(${text})`)};`;
  }

  private printed({ kind, args }: Print): string {
    const { expressions } = this;
    const [first = wholeRecord, ...rest] = args;
    if (kind === "printf") {
      return `sprintf(runtime, ${expressions.text(first)}, [${rest.map((arg) => expressions.value(arg)).join(", ")}])`;
    }
    const pieces = [first, ...rest].flatMap((arg, position) => [
      expressions.printed(arg),
      position < rest.length ? "runtime.fieldSeparator" : "runtime.outputTerminator",
    ]);
    return expressions.joined(pieces);
  }
}
