import { layout } from "./binary.js";
import type { Heap } from "./heap.js";

/** Names that the compiler calls for syntax: `..`, `=`, `|=` with its relatives, `"\(x)"` and `@csv`, `break`. */
const implied: [syntax: RegExp, name: string][] = [
  [/\.\./, "recurse"],
  [/(?<![=!<>])=(?!=)/, "_assign"],
  [/[|+*/%-]=/, "_modify"],
  [/\\\(|@/, "format"],
  [/break|label/, "error"],
];

/** Looking through more than this would take longer than setting up every builtin. */
const maxScanLength = 20_000;

/** An entry of the table of C functions holds a pointer, a name and an arity. */
const entrySize = 12;
const nameField = 4;

/**
 * At each start jq parses the builtins that are written in jq and makes a list of all, which is
 * most of the time of a small call. This leaves it only those that a program can reach.
 */
export class Builtins {
  private readonly heap: Heap;
  private readonly source: string;
  private readonly definitions: { name: string; text: string }[];
  private readonly cFunctions: { name: string; field: number; address: number }[];
  /** For each builtin, those that it calls. */
  private readonly calls = new Map<string, string[]>();

  constructor(heap: Heap) {
    this.heap = heap;
    this.source = heap.string(layout.builtins);
    this.definitions = this.source.split(/^(?=def )/m).map((text) => ({
      name: /\w+(?=[(:])/.exec(text)?.[0] ?? "",
      text: text.replace(/(^|\s)#.*/g, ""),
    }));
    this.cFunctions = Array.from({ length: layout.cFunctionCount }, (_, index) => {
      const field = layout.cFunctions + index * entrySize + nameField;
      return { name: heap.string(heap.int(field)), field, address: heap.int(field) };
    }).filter(({ name }) => !name.startsWith("_"));
    for (const { name } of [...this.definitions, ...this.cFunctions]) this.calls.set(name, []);
    for (const { name, text } of this.definitions) this.calls.get(name)?.push(...this.mentionedIn(text));
  }

  /** Keeps those that any word of the text may name, and those that they call. */
  keepNeededBy(text: string): void {
    if (text.length > maxScanLength || text.includes("builtins")) {
      this.keepAll();
      return;
    }
    const names = new Set(this.mentionedIn(text));
    for (const name of names) for (const called of this.calls.get(name) ?? []) names.add(called);
    let source = "";
    for (const { name, text } of this.definitions) if (names.has(name)) source += text;
    this.setSource(source);
    // jq spends no time on listing a function whose name starts with an underscore.
    this.heap.setString(layout.underscore, "_");
    for (const { name, field } of this.cFunctions) if (!names.has(name)) this.heap.setInt(field, layout.underscore);
  }

  keepAll(): void {
    this.setSource(this.source);
    for (const { field, address } of this.cFunctions) this.heap.setInt(field, address);
  }

  private setSource(source: string): void {
    this.heap.setString(layout.builtins, source);
    this.heap.setInt(layout.builtinsLength, source.length);
  }

  private mentionedIn(text: string): string[] {
    const names = (text.match(/[A-Za-z_]\w*/g) ?? []).filter((word) => this.calls.has(word));
    for (const [syntax, name] of implied) if (syntax.test(text)) names.push(name);
    return names;
  }
}
