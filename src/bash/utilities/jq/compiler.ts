import { LRUCache } from "lru-cache";
import { forecast } from "./arguments.js";
import type { Exports } from "./binary.js";
import type { Builtins } from "./builtins.js";
import type { JqFiles } from "./files.js";
import type { Heap } from "./heap.js";
import type { JqInvocation } from "./host.js";
import { Image } from "./image.js";
import { bytecodeField, copyValue, entriesOf, placeholdersIn, setPlaceholder } from "./structs.js";

const cacheBytes = 4 * 1024 * 1024;
const maxImageBytes = 512 * 1024;

/** A program compiled with placeholders for its variables: those of `--arg` and the like, and `$ARGS`. */
interface Program {
  /** Its text and the names of its variables. */
  signature: string;
  /** The memory that holds its bytecode. */
  image: Image;
  bytecode: number;
  placeholders: { address: number; index: number }[];
  /** Where jq looked for a ~/.jq, and found none. */
  missing: string[];
}

/**
 * Intercepts jq's compiler, so that a loop compiles its filter once. A later run starts from an
 * image of the memory after compiling. jq's `main` runs on that as usual, and when it asks for
 * the same program it gets the bytecode that is already there, with this run's variables filled in.
 */
export class Compiler {
  private readonly heap: Heap;
  private readonly jq: Exports;
  private readonly blank: Image;
  private readonly builtins: Builtins;
  private readonly programs = new LRUCache<string, Program>({ maxSize: cacheBytes });
  private key = "";
  private restored: Program | undefined;

  constructor(heap: Heap, jq: Exports, builtins: Builtins) {
    this.heap = heap;
    this.jq = jq;
    this.blank = new Image(heap);
    this.builtins = builtins;
  }

  /** Sets the memory for a new run. */
  restoreMemory({ args, env, cwd }: JqInvocation): void {
    // `$ENV` is compiled in, and `main` keeps the locale and the colours from the environment.
    this.key = [forecast(args).operands[0], cwd, ...env].join("\0");
    this.restored = this.programs.get(this.key);
    (this.restored?.image ?? this.blank).restore(this.heap);
  }

  /** `jq_compile_args` */
  compile(state: number, text: number, variables: number, files: JqFiles): number {
    const { heap } = this;
    const source = heap.string(text);
    const entries = entriesOf(heap, variables);
    const signature = [source, ...entries.keys()].join("\0");
    const values = [...entries.values()];
    let program: Omit<Program, "image"> | undefined = this.restored;
    if (program && (program.signature !== signature || program.missing.some((path) => files.exists(path)))) {
      this.programs.delete(this.key);
      return this.compileAnew(state, text, variables);
    }
    // A module may change. Without `$ARGS` the caller is `--run-tests`, which compiles many programs in one run.
    if (/\b(import|include)\b/.test(source) || !entries.has("ARGS")) return this.compileAnew(state, text, variables);
    if (!program) {
      const seen = files.examined.length;
      if (!this.withPlaceholders(values, () => this.compileAnew(state, text, variables))) return 0;
      const bytecode = heap.int(state + bytecodeField);
      program = {
        signature,
        bytecode,
        placeholders: placeholdersIn(heap, bytecode),
        missing: files.examined.slice(seen),
      };
      const size = Image.sizeOf(heap);
      if (size <= maxImageBytes && !program.missing.some((path) => files.exists(path))) {
        this.programs.set(this.key, { ...program, image: new Image(heap) }, { size });
      }
    }
    heap.setInt(state + bytecodeField, program.bytecode);
    for (const { address, index } of program.placeholders) copyValue(heap, values[index] as number, address);
    return 1;
  }

  /** `jq_parse` */
  parse(file: number, block: number): number {
    const errors = this.jq.parse(file, block);
    if (errors === 0) this.builtins.parsed(file, block);
    return errors;
  }

  private compileAnew(state: number, text: number, variables: number): number {
    this.builtins.startProgram();
    return this.jq.compile(state, text, variables);
  }

  private withPlaceholders(values: readonly number[], work: () => number): number {
    const { heap } = this;
    const saved = values.map((value) => heap.ints(value, 4));
    for (const [index, value] of values.entries()) setPlaceholder(heap, value, index);
    const result = work();
    for (const [index, words] of saved.entries()) heap.setInts(values[index] as number, words);
    return result;
  }
}
