import { inPackage } from "../../runtime/package-files.js";
import { compileWasm } from "../../runtime/wasm.js";

/**
 * Compiles jq as scripts/jq has patched it. The metered binary pauses now and then, so that the host can end a run.
 * It gets only small jobs, which seldom repay optimising.
 */
export function compileJq({ metered }: { metered: boolean }): WebAssembly.Module {
  return metered ? compileWasm(inPackage("dist/jq-metered.wasm"), 2e9) : compileWasm(inPackage("dist/jq.wasm"), 4e7);
}

/** Addresses in jq's memory. They hold for the pinned version of jq-wasm alone. */
export const layout = {
  /** Everything that C changes and keeps between calls, the allocator's state included, lies between these. */
  variablesStart: 372_408,
  variablesEnd: 400_752,
  /** The word in which `sbrk` keeps the end of the heap. */
  heapEnd: 395_336,
  /** The text of the builtins that are written in jq. */
  builtins: 30_672,
  /** The table of the builtins that are written in C. */
  cFunctions: 40_304,
  cFunctionCount: 136,
  /** The function pointer with which `sort`, `group_by` and `unique` call `qsort`. */
  compareItems: 150,
} as const;

export interface Exports {
  memory: WebAssembly.Memory;
  functionPointers: { get(pointer: number): (...args: number[]) => number };
  setStackPointer(address: number): void;
  /** C's constructors read the environment. */
  runConstructors(): void;
  main(argc: number, argv: number): number;
  allocate(size: number): number;

  // The originals of `jq_compile_args`, `jq_parse` and `qsort`. jq's own calls of them go to the host.
  compile(state: number, text: number, variables: number): number;
  parse(file: number, block: number): number;
  sort(base: number, count: number, size: number, compare: number): void;

  /** The address up to which the heap may grow without asking. */
  reserved: { value: number };
  /** How much of the builtins' text, and of their table, jq sets up. */
  builtinsSize: { value: number };
  cFunctionCount: { value: number };
}
