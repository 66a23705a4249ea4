// V8 optimises a WebAssembly function once it has used up a budget, which a very large function does almost at once.
// That happens on another thread, but Node waits for it before it exits: a tenth of a second, for jq's parser.
import { readFileSync } from "node:fs";

const defaultBudget = Number.parseInt(process.versions.v8, 10) < 12 ? 1_800_000 : 13_000_000;

let isShortLived = false;

/** Called by the command line when the process will exit after one script. */
export function expectShortLife(): void {
  isShortLived = true;
}

/** In a short-lived process, a function is optimised only when it has run `shortLifeBudget` bytes of code. */
export function compileWasm(path: string, shortLifeBudget: number): WebAssembly.Module {
  const binary = readFileSync(path);
  if (!isShortLived) return new WebAssembly.Module(binary);
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString(`--wasm-tiering-budget=${shortLifeBudget}`);
  try {
    return new WebAssembly.Module(binary);
  } finally {
    // Under any other value, V8 would refuse its cached JavaScript.
    setFlagsFromString(`--wasm-tiering-budget=${defaultBudget}`);
  }
}
