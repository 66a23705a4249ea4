import { type Builtin, builtins, parameterAt } from "./builtins.js";
import type { AwkProgram, Expression, Statement, UserFunction } from "./syntax.js";
import { fatal } from "./values.js";
import { builtinArrayNames } from "./variables.js";

export type AwkNode = Expression | Statement;

/** Every node under a piece of the tree. */
export function nodesUnder(root: object): AwkNode[] {
  const nodes: AwkNode[] = [];
  const pending = [root];
  for (let item = pending.pop(); item; item = pending.pop()) {
    if ("kind" in item) nodes.push(item as AwkNode);
    for (const child of Object.values(item)) if (typeof child === "object") pending.push(child);
  }
  return nodes;
}

/** What is known of a program's names before it is compiled, and the data that its code refers to. */
export class Symbols {
  readonly globals = new Map<string, string>();
  readonly constants: string[] = [];
  readonly globalArrays = new Set<string>(builtinArrayNames);
  readonly functions: ReadonlyMap<string, UserFunction>;
  usesFields = false;
  private readonly functionIds: Map<string, string>;
  private readonly arrayParameters = new Map<UserFunction, Set<string>>();

  constructor({ functions, ...rest }: AwkProgram) {
    this.functions = functions;
    this.functionIds = new Map([...functions.keys()].map((name, index) => [name, `f${index}`]));
    for (const definition of functions.values()) this.arrayParameters.set(definition, new Set());
    this.findArrays(rest);
  }

  /** No text of the program becomes code: it is passed as data, and names are replaced by numbers. */
  constant(text: string): string {
    return `constants[${this.constants.push(text) - 1}]`;
  }

  global(name: string): string {
    if (this.functions.has(name))
      throw fatal(`function ${name} is used as a variable`, `Call it as ${name}(...), without a space.`);
    if (name === "SYMTAB" || name === "FUNCTAB") throw fatal(`${name} is not supported`);
    if (!this.globals.has(name)) this.globals.set(name, `g${this.globals.size}`);
    return this.globals.get(name) as string;
  }

  functionId(name: string): string {
    const id = this.functionIds.get(name);
    if (!id) throw fatal(`function ${name} is not defined`, "Nothing was run.");
    return id;
  }

  takesArray(definition: UserFunction | undefined, position: number): boolean {
    return this.arrayParameters.get(definition as UserFunction)?.has(definition?.parameters[position] ?? "") ?? false;
  }

  /**
   * Finds the names that are arrays. Passing a name to an array parameter makes it one, which may mark further
   * parameters.
   */
  private findArrays(main: object): void {
    const passed = new Map<string, (() => void)[]>();
    const marks: (() => void)[] = [];
    for (const [scope, definition] of [["", undefined] as const, ...this.functions]) {
      const mark = (node: Expression | undefined) => (): void => {
        if (node?.kind !== "variable") return;
        const position = definition?.parameters.indexOf(node.name) ?? -1;
        const arrays = definition && position >= 0 ? this.arrayParameters.get(definition) : this.globalArrays;
        if (arrays?.has(node.name)) return;
        arrays?.add(node.name);
        for (const next of passed.get(`${scope} ${position}`) ?? []) marks.push(next);
      };
      for (const node of nodesUnder(definition ?? main)) {
        for (const array of arraysIn(node)) marks.push(mark(array));
        if (node.kind !== "call") continue;
        node.args.forEach((arg, position) => {
          const parameter = `${node.name} ${position}`;
          if (!passed.has(parameter)) passed.set(parameter, []);
          passed.get(parameter)?.push(mark(arg));
        });
      }
    }
    for (const mark of marks) mark();
  }
}

function arraysIn(node: AwkNode): Expression[] {
  if ("array" in node) return [node.array];
  if (node.kind === "delete") return [node.target];
  if (node.kind !== "builtin") return [];
  return node.args.filter((_, position) => parameterAt(builtins[node.name] as Builtin, position) === "a");
}
