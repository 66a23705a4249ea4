import { readFile } from "node:fs/promises";
import { packageFile } from "../../runtime/package-files.js";

/**
 * What is known about the inside of jq-wasm's jq.wasm. It holds for the pinned version alone:
 * `wasm-objdump -x` and the `wasmImports` table in that package's glue show it for another.
 */
export const layout = {
  /** No address is lower than this, and every function pointer is. */
  staticStart: 1024,
  /** Everything that C keeps between calls, the allocator's state included, lies below this address. */
  staticEnd: 400_752,
  /** The word in which `sbrk` keeps the end of the heap. */
  heapEnd: 395_336,
  /** The text of the builtins that are written in jq. */
  builtins: 30_672,
  /** The table of the builtins that are written in C. */
  cFunctions: 40_304,
  cFunctionCount: 136,
  /** Two unused words, now ours. */
  builtinsLength: 8,
  underscore: 12,
} as const;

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
  clearKeepalive: "q",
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
  replaced: "B",
  stat: "C",
  fstat: "D",
  abort: "E",
} as const;

export type Imports = Record<keyof typeof importNames, (...args: never[]) => unknown>;

export interface Exports {
  F: WebAssembly.Memory;
  /** Runs C's constructors, which read the environment. */
  G(): void;
  /** `main` */
  H(argc: number, argv: number): number;
  /** What function pointers point into. */
  I: { get(pointer: number): (...args: number[]) => number };
  /** Sets the stack pointer. */
  J(address: number): void;
}

/** Changes to the binary, in hex, from its end to its start. Those in the code keep their length. */
const patches: [offset: number, from: string, to: string][] = [
  // `qsort`, and then `strftime`, pass their four arguments to `replaced`, an `fstatat` that nothing reached.
  [0x40468, "230041d0016b2204240020044201370308", "2000200120022003101b1a0f0101010101"],
  [0x3f722, "41c4901828020010ec02", "101b0101010101010101"],
  // The builtins' length is loaded from `layout.builtinsLength`. An empty file name makes room for that.
  [0x2ca90, "41f1890141d0ef01419fcb00", "410041d0ef01410828020001"],
  // The memory's maximum of 256 MB, too little for 50 MB of JSON, becomes 2 GB.
  [0x4b9, "0506010180028020", "050701018002808002"],
];

export async function compileJq(): Promise<WebAssembly.Module> {
  let binary = await readFile(packageFile("jq-wasm/jq.wasm"));
  for (const [offset, from, to] of patches) {
    const end = offset + from.length / 2;
    if (binary.toString("hex", offset, end) !== from) throw new Error("jq-wasm is not the version that we pin");
    binary = Buffer.concat([binary.subarray(0, offset), Buffer.from(to, "hex"), binary.subarray(end)]);
  }
  return WebAssembly.compile(binary);
}
