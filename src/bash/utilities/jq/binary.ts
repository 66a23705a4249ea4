/**
 * What is known about the inside of jq-wasm's jq.wasm. It holds for the pinned version alone:
 * `wasm-objdump -x` and the `wasmImports` table in that package's glue show it for another.
 */
export const layout = {
  fileSize: 928_824,
  /** Everything that C changes and keeps between calls, the allocator's state included, lies between these. */
  variablesStart: 372_408,
  variablesEnd: 400_752,
  /** The word in which `sbrk` keeps the end of the heap. */
  heapEnd: 395_336,
  /** The text of the builtins that are written in jq. */
  builtins: 30_672,
  builtinsSize: 9631,
  /** The table of the builtins that are written in C. */
  cFunctions: 40_304,
  cFunctionCount: 136,
  /** The function pointer with which `sort`, `group_by` and `unique` call `qsort`. */
  compareItems: 150,
  /** Unused words, now ours. */
  keptBuiltinsSize: 8,
  keptCFunctionCount: 12,
  hook: 16,
  reserved: 20,
  fuel: 24,
} as const;

export const functions = {
  /** `jv_free` */
  release: 31,
  /** `jv_mem_alloc` */
  allocate: 36,
  /** `jv_object` */
  newObject: 62,
  /** `jvp_utf8_is_valid` */
  isValidUtf8: 77,
  sbrk: 173,
  /** `jq_compile_args` */
  compile: 230,
} as const;

/** The functions whose calls go to the host. */
export const hooks = [
  { name: "compile", index: functions.compile, parameters: 3 },
  { name: "parse", index: 443, parameters: 2 },
  { name: "qsort", index: 370, parameters: 4 },
  { name: "strftime", index: 362, parameters: 4 },
] as const;

type CFunction = (...args: number[]) => number;

export type Hooks = Record<(typeof hooks)[number]["name"], CFunction>;

/** Two imports that jq never reaches, now ours: `fstatat` for all the hooks, and a part of signal handling for the meter. */
export const hookImport = 27;
export const pauseImport = 16;

/** The names of the imports, which the build has shortened. */
export const importNames = {
  assertFail: "a",
  exit: "b",
  close: "c",
  write: "d",
  fcntl: "e",
  openat: "f",
  now: "g",
  read: "h",
  ioctl: "i",
  environ: "j",
  resizeHeap: "k",
  environSizes: "l",
  readlinkat: "m",
  getcwd: "n",
  signal: "o",
  procExit: "p",
  pause: "q",
  gmtime: "r",
  localtime: "s",
  mktime: "t",
  timegm: "u",
  tzset: "v",
  strptime: "w",
  seek: "x",
  fdstat: "y",
  random: "z",
  lstat: "A",
  hook: "B",
  stat: "C",
  fstat: "D",
  abort: "E",
} as const;

export type Imports = Record<keyof typeof importNames, (...args: never[]) => unknown>;

/** Under the name of each hook is the function that it took the place of. */
export interface Exports extends Hooks {
  allocate(size: number): number;
  F: WebAssembly.Memory;
  /** Runs C's constructors, which read the environment. */
  G(): void;
  /** `main` */
  H(argc: number, argv: number): number;
  /** What function pointers point into. */
  I: { get(pointer: number): CFunction };
  /** Sets the stack pointer. */
  J(address: number): void;
}
