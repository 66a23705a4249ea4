import { type Exports, layout } from "./binary.js";
import type { Heap } from "./heap.js";
import { instructionsOf, sourceAt, symbolsIn } from "./structs.js";

/** Looking through more source than this would take longer than setting up every builtin. */
const maxSourceSize = 4000;

/** An entry of the table of C functions holds a pointer, a name and an arity. */
const entrySize = 12;
const nameField = 4;

interface Builtin {
  name: string;
  /** Its definition, or its entry in the table. */
  bytes: Uint8Array;
}

/**
 * For each program jq parses all its builtins, and then drops those that the program cannot reach.
 * That is nine tenths of a small call, so this drops them first. The names come from jq's own parse
 * trees, and a name keeps all its definitions or none, so every call binds as it would have.
 */
export class Builtins {
  private readonly heap: Heap;
  private readonly jq: Exports;
  private readonly definitions: Builtin[];
  private readonly cFunctions: Builtin[];
  /** The names that each definition uses. */
  private readonly uses: Map<string, string[]>;
  private readonly names = new Set<string>();
  private sourceSize = 0;

  constructor(heap: Heap, jq: Exports, module: WebAssembly.Module) {
    this.heap = heap;
    this.jq = jq;
    const [section] = WebAssembly.Module.customSections(module, "builtinUses");
    this.uses = new Map(JSON.parse(Buffer.from(section as ArrayBuffer).toString()));
    this.definitions = heap
      .string(layout.builtins)
      .split(/^(?=def )/m)
      .map((text) => ({ name: /\w+(?=[(:])/.exec(text)?.[0] ?? "", bytes: Buffer.from(text) }));
    this.cFunctions = Array.from({ length: layout.cFunctionCount }, (_, index) => {
      const entry = layout.cFunctions + index * entrySize;
      return { name: heap.string(heap.int(entry + nameField)), bytes: heap.bytes.slice(entry, entry + entrySize) };
    });
  }

  startProgram(): void {
    this.names.clear();
    this.sourceSize = 0;
  }

  /** Takes note of a parsed text: the program, a module, or last of all the builtins. */
  parsed(file: number, block: number): void {
    const { heap, names } = this;
    const { name, size } = sourceAt(heap, file);
    if (name === "<builtin>") return;
    this.sourceSize += size;
    if (this.sourceSize > maxSourceSize) names.add("builtins");
    else for (const symbol of symbolsIn(heap, instructionsOf(heap, block))) names.add(symbol);
    for (const name of names) for (const used of this.uses.get(name) ?? []) names.add(used);
    // `builtins` lists them all.
    this.keep(names.has("builtins") ? () => true : ({ name }) => names.has(name));
  }

  private keep(isNeeded: (builtin: Builtin) => boolean): void {
    this.jq.builtinsSize.value = this.write(layout.builtins, this.definitions.filter(isNeeded));
    // jq's loop over the table runs at least once.
    const cFunctions = this.cFunctions.filter((builtin, index) => index === 0 || isNeeded(builtin));
    this.write(layout.cFunctions, cFunctions);
    this.jq.cFunctionCount.value = cFunctions.length;
  }

  /** Gives their size. */
  private write(address: number, builtins: readonly Builtin[]): number {
    let size = 0;
    for (const { bytes } of builtins) {
      this.heap.bytes.set(bytes, address + size);
      size += bytes.length;
    }
    return size;
  }
}
