import { type Builtin, builtins, parameterAt } from "./builtins.js";
import { compileAwkRegex } from "./runtime.js";
import type { Symbols } from "./symbols.js";
import {
  type ArrayName,
  type AssignableNode,
  type Assignment,
  type Binary,
  type CallNode,
  type Expression,
  type Getline,
  isArrayName,
  isTarget,
  type UserFunction,
  wholeRecord,
} from "./syntax.js";
import { programError } from "./tokens.js";
import { fatal, toKey } from "./values.js";
import { isSpecial } from "./variables.js";

/** JavaScript for an expression, and what is known of its type. */
interface Code {
  js: string;
  type: "number" | "string" | "boolean" | "any";
}

/** JavaScript for something that can be assigned. `find` runs once, before the others. */
interface Place {
  find: string;
  get: string;
  set(value: string): string;
}

const number = (js: string): Code => ({ js, type: "number" });
const string = (js: string): Code => ({ js, type: "string" });
const boolean = (js: string): Code => ({ js, type: "boolean" });
const any = (js: string): Code => ({ js, type: "any" });
const comparisons = new Set(["<", "<=", "==", "!=", ">=", ">"]);
const sequence = (...steps: string[]): string => `(${steps.filter(Boolean).join(", ")})`;

function arithmetic(operator: string, left: string, right: string): string {
  if (operator === "^") return `Math.pow(${left}, ${right})`;
  return `(${left} ${operator} ${operator === "/" || operator === "%" ? `divisor(${right})` : right})`;
}

/** Compiles the expressions of one function, or of one kind of rule, for use inside a generator. */
export class ExpressionCompiler {
  private readonly symbols: Symbols;
  private readonly definition: UserFunction | undefined;
  private temporaries = 0;
  private mostTemporaries = 0;

  constructor(symbols: Symbols, definition?: UserFunction) {
    this.symbols = symbols;
    this.definition = definition;
  }

  declarations(): string {
    return `let waited${Array.from({ length: this.mostTemporaries }, (_, index) => `, t${index}`).join("")};`;
  }

  temporary(): string {
    this.mostTemporaries = Math.max(this.mostTemporaries, this.temporaries + 1);
    return `t${this.temporaries++}`;
  }

  /** Temporaries are reused for each statement, since V8 compiles a generator slowly when it has many. */
  reuseTemporaries(): void {
    this.temporaries = 0;
  }

  awaited(js: string): string {
    return `((waited = ${js}) instanceof Promise ? yield waited : waited)`;
  }

  value(node: Expression): string {
    return asValue(this.compile(node));
  }

  number(node: Expression): string {
    if (node.kind === "field") return `record.number(${this.fieldNumber(node.index)})`;
    const code = this.compile(node);
    return code.type === "any" || code.type === "string" ? `toNumber(${code.js})` : asValue(code);
  }

  text(node: Expression): string {
    if (node.kind === "field") return `record.text(${this.fieldNumber(node.index)})`;
    const code = this.compile(node);
    return code.type === "string" ? code.js : `runtime.text(${asValue(code)})`;
  }

  printed(node: Expression): string {
    if (node.kind === "field") return `record.printed(${this.fieldNumber(node.index)})`;
    const code = this.compile(node);
    return code.type === "string" ? code.js : `runtime.printed(${asValue(code)})`;
  }

  condition(node: Expression): string {
    const { js, type } = this.compile(node);
    return type === "boolean" ? js : `isTrue(${js})`;
  }

  private regexSource(node: Expression): string {
    if (node.kind !== "regex") return this.text(node);
    compileAwkRegex(node.source, {}, programError);
    return this.symbols.constant(node.source);
  }

  private regex(node: Expression): string {
    return `runtime.regex(${this.regexSource(node)})`;
  }

  matches(text: string, pattern: Expression): string {
    const subject = this.temporary();
    return sequence(`${subject} = ${text}`, this.awaited(`${this.regex(pattern)}.test(${subject}, budget)`));
  }

  key(subscripts: Expression[]): string {
    const [first, second] = subscripts as [Expression, Expression?];
    if (second) return `toKey(${this.concat(subscripts, "runtime.text(variables.SUBSEP)")})`;
    if (first.kind === "string" && toKey(first.value) === first.value) return this.text(first);
    return first.kind === "field" ? `toKey(${this.text(first)})` : `runtime.key(${this.value(first)})`;
  }

  array(node: ArrayName): string {
    if (node.kind === "element") return `${this.array(node.array)}.subarray(${this.key(node.subscripts)})`;
    const local = this.local(node.name);
    if (local) return `(${local} = asArray(${local}, runtime))`;
    if (node.name === "NF" || isSpecial(node.name)) throw fatal(`${node.name} cannot be used as an array`);
    return this.symbols.global(node.name);
  }

  /** Assigns a value that has no side effects. */
  assign(target: AssignableNode, value: string): string {
    const { find, set } = this.place(target);
    return sequence(find, set(value));
  }

  /** Joins pieces of text, with the size checked often enough that JavaScript's own limit is never met. */
  joined(pieces: string[]): string {
    if (pieces.length <= 4) return `runtime.sized(${pieces.join(" + ")})`;
    const half = pieces.length >> 1;
    return this.joined([this.joined(pieces.slice(0, half)), this.joined(pieces.slice(half))]);
  }

  private compile(node: Expression): Code {
    switch (node.kind) {
      case "number":
        return number(`(${node.value})`);
      case "string":
        return string(this.symbols.constant(node.value));
      case "regex":
        return boolean(this.matches("record.whole()", node));
      case "variable":
        return (node.name === "NF" ? number : any)(this.place(node).get);
      case "field":
        return any(`record.value(${this.fieldNumber(node.index)})`);
      case "element":
        return any(`${this.array(node.array)}.cell(${this.key(node.subscripts)}).value`);
      case "group":
        if (node.items.length > 1) throw programError("syntax error: a list in parentheses must be followed by in");
        return this.compile(node.items[0] as Expression);
      case "concat":
        return string(this.concat(node.parts));
      case "unary":
        if (node.operator === "!") return boolean(`(!${this.condition(node.operand)})`);
        return number(`(${node.operator}${this.number(node.operand)})`);
      case "binary":
        return this.binary(node);
      case "conditional":
        return any(`(${this.condition(node.test)} ? ${this.value(node.yes)} : ${this.value(node.no)})`);
      case "in":
        return boolean(`(${this.array(node.array)}.find(${this.key(node.subscripts)}) !== undefined)`);
      case "assign":
        return this.assignment(node);
      case "postfix": {
        const { find, get, set } = this.place(node.target);
        const old = this.temporary();
        return number(sequence(find, `${old} = toNumber(${get})`, set(`${old} + ${node.step}`), old));
      }
      case "call":
        return any(this.userCall(node));
      case "builtin":
        return this.builtinCall(node);
      case "getline":
        return number(this.getline(node));
    }
  }

  private concat(parts: Expression[], separator?: string): string {
    return this.joined(
      parts.flatMap((part, index) => [...(separator && index > 0 ? [separator] : []), this.text(part)]),
    );
  }

  private binary({ operator, left, right }: Binary): Code {
    if (operator === "&&" || operator === "||") {
      return boolean(`(${this.condition(left)} ${operator} ${this.condition(right)})`);
    }
    if (operator.endsWith("~")) return boolean(`(${operator.slice(0, -1)}${this.matches(this.text(left), right)})`);
    if (comparisons.has(operator)) return boolean(this.comparison(operator, left, right));
    return number(arithmetic(operator, this.number(left), this.number(right)));
  }

  private comparison(operator: string, left: Expression, right: Expression): string {
    if (operator.endsWith("=") && "=!".includes(operator[0] as string) && [left.kind, right.kind].includes("string")) {
      return `(${operator === "!=" ? "!" : ""}runtime.sameText(${this.text(left)}, ${this.text(right)}))`;
    }
    return `(runtime.compare(${this.value(left)}, ${this.value(right)}) ${operator} 0)`;
  }

  /** As in gawk, the value is worked out before the place. */
  private assignment({ operator, target, value }: Assignment): Code {
    const code = operator ? number(this.number(value)) : this.compile(value);
    const { find, get, set } = this.place(target);
    const result = this.temporary();
    const first = code.type === "any" ? `scalar(${code.js})` : asValue(code);
    const update = operator && `${result} = ${arithmetic(operator, `toNumber(${get})`, result)}`;
    const js = sequence(`${result} = ${first}`, find, update, set(result), result);
    return { js, type: code.type === "boolean" ? "number" : code.type };
  }

  private place(target: AssignableNode): Place {
    if (target.kind === "variable") return this.variablePlace(target.name);
    const at = this.temporary();
    if (target.kind === "element") {
      const find = `${at} = ${this.array(target.array)}.cell(${this.key(target.subscripts)})`;
      return { find, get: `${at}.value`, set: (value) => `store(runtime, ${at}, ${value})` };
    }
    return {
      find: `${at} = ${this.fieldNumber(target.index)}`,
      get: `record.value(${at})`,
      set: (value) => `((waited = record.set(${at}, ${value})) && (yield* waited))`,
    };
  }

  private variablePlace(name: string): Place {
    const { symbols } = this;
    const local = this.local(name);
    if (!local && name === "NF") {
      symbols.usesFields = true;
      return { find: "", get: "record.count()", set: (value) => `record.setCount(toNumber(${value}))` };
    }
    if (!local && isSpecial(name)) {
      return { find: "", get: `variables.${name}`, set: (value) => `runtime.assignSpecial("${name}", ${value})` };
    }
    if (!local && symbols.globalArrays.has(name)) throw fatal(`${name} is used both as an array and as a scalar`);
    const id = local ?? symbols.global(name);
    return { find: "", get: id, set: (value) => `${id} = ${value}` };
  }

  private local(name: string): string | undefined {
    const position = this.definition?.parameters.indexOf(name) ?? -1;
    return position < 0 ? undefined : `l${position}`;
  }

  private fieldNumber(index: Expression): string {
    this.symbols.usesFields ||= index.kind !== "number" || index.value !== 0;
    return index.kind === "number" ? String(Math.trunc(index.value)) : `(Math.trunc(${this.number(index)}) || 0)`;
  }

  /** A value that may be a whole array. */
  private argument(node: Expression): string {
    const isGlobalArray =
      node.kind === "variable" && !this.local(node.name) && this.symbols.globalArrays.has(node.name);
    return isGlobalArray ? this.array(node) : this.value(node);
  }

  private userCall({ name, args }: CallNode): string {
    const { symbols } = this;
    const id = symbols.functionId(name);
    const callee = symbols.functions.get(name) as UserFunction;
    if (args.length > callee.parameters.length) throw fatal(`function ${name} is called with too many arguments`);
    const passed = args.map((arg, position) => {
      const isShared = isArrayName(arg) && (arg.kind === "element" || this.local(arg.name));
      if (!isShared || !symbols.takesArray(callee, position)) return this.argument(arg);
      // The callee can fill only an array that the caller holds already.
      const { find, get } = this.place(arg);
      return sequence(find, `${get} ??= asArray(undefined, runtime)`);
    });
    return `(yield* ${id}(${passed.join(", ")}))`;
  }

  private builtinCall({ name, args: given }: CallNode): Code {
    const builtin = builtins[name] as Builtin;
    const required = (builtin.parameters.split("|")[0] as string).replace("*", "").length;
    if (given.length < required || (given.length > 0 && !parameterAt(builtin, given.length - 1))) {
      throw programError(`${name} cannot take ${given.length} argument${given.length === 1 ? "" : "s"}`);
    }
    const args = builtin.defaultsToRecord && given.length === required ? [...given, wholeRecord] : given;
    const call = (list: string[]): string => {
      const js = `builtin_${name}(runtime, ${list.join(", ")})`;
      if (builtin.waits !== "seldom") return `(${builtin.waits ? "yield* " : ""}${js})`;
      const result = this.temporary();
      return `(typeof (${result} = ${js}) === "object" ? (yield ${result}) : ${result})`;
    };
    const compiled = (nodes: Expression[]): string[] =>
      nodes.map((arg, position) => this.builtinArgument(name, parameterAt(builtin, position), arg));
    if (name !== "sub" && name !== "gsub") return { js: call(compiled(args)), type: builtin.result };
    const target = args[2] as Expression;
    if (!isTarget(target)) return number(`${call(compiled(args))}.count`);
    const { find, get, set } = this.place(target);
    const done = this.temporary();
    const replace = call([...compiled(args.slice(0, 2)), `runtime.text(${sequence(find, get)})`]);
    return number(sequence(`${done} = ${replace}`, `${done}.count > 0 && (${set(`${done}.text`)})`, `${done}.count`));
  }

  private builtinArgument(name: string, letter: string | undefined, node: Expression): string {
    if (letter === "n") return this.number(node);
    if (letter === "p") return this.regexSource(node);
    if (letter === "v") return this.argument(node);
    if (letter === "r" || (letter === "f" && node.kind === "regex")) return this.regex(node);
    if (letter !== "a") return this.text(node);
    if (!isArrayName(node)) throw fatal(`${name} needs the name of an array`);
    return this.array(node);
  }

  private getline({ target = wholeRecord, from }: Getline): string {
    const line = this.temporary();
    const read = from
      ? `(yield* streams.readRecord(${this.text(from.name)}, "${from.operator}"))`
      : "input.buffered() ?? (yield* input.next())";
    const keep = this.assign(target, `fromInput(${line})`);
    return `((${line} = ${read}) === null ? -1 : ${line} === undefined ? 0 : (${keep}, 1))`;
  }
}

function asValue({ js, type }: Code): string {
  return type === "boolean" ? `(${js} ? 1 : 0)` : js;
}
