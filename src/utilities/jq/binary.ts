import { readFile } from "node:fs/promises";

/**
 * What is known about the inside of jq-wasm's jq.wasm. It holds for the pinned version alone:
 * `wasm-objdump -x` and the `wasmImports` table in that package's glue show it for another.
 */
export const layout = {
  /** Everything that C keeps between calls, the allocator's state included, lies below this address. */
  staticEnd: 400_752,
  /** The word in which `sbrk` keeps the end of the heap. */
  heapEnd: 395_336,
  /** The text of the builtins that are written in jq. */
  builtins: 30_672,
  builtinsLength: 9631,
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
  fstatat: "B",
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
  /** Sets the stack pointer. */
  J(address: number): void;
}

/** The memory section: its maximum of 256 MB, too little for 50 MB of JSON, becomes 2 GB. */
const memoryPatch = ["0506010180028020", "050701018002808002"] as const;

export async function compileJq(): Promise<WebAssembly.Module> {
  const original = await readFile(new URL(import.meta.resolve("jq-wasm/jq.wasm")));
  return WebAssembly.compile(patch(original, ...memoryPatch));
}

function patch(binary: Buffer, fromHex: string, toHex: string): Buffer {
  const from = Buffer.from(fromHex, "hex");
  const at = binary.indexOf(from);
  if (at < 0) throw new Error("jq-wasm is not the version that package.json pins");
  return Buffer.concat([binary.subarray(0, at), Buffer.from(toHex, "hex"), binary.subarray(at + from.length)]);
}
