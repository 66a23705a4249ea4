// Finds the names that each builtin uses, by letting jq parse them. src/bash/utilities/jq/builtins.ts needs that to
// leave out the others, and learning it at run time would cost each process a tenth of a second.
import assert from "node:assert/strict";
import { tsImport } from "tsx/esm/api";
import { builtinsSize } from "./names.mjs";

const fromSource = (name) => tsImport(`../../src/bash/utilities/jq/${name}.ts`, import.meta.url);
const { Heap } = await fromSource("heap");
const { instructionsOf, sourceAt, symbolsIn } = await fromSource("structs");

/** Gives `[name, names that its definitions use]` for each builtin that is written in jq. */
export function builtinUses(binary) {
  const uses = new Map();
  const parse = (file, block) => {
    const errors = jq.parse(file, block);
    if (sourceAt(heap, file).name !== "<builtin>") return errors;
    for (const definition of instructionsOf(heap, block)) {
      const [name, ...used] = symbolsIn(heap, [definition]);
      uses.set(name, [...new Set([...(uses.get(name) ?? []), ...used])]);
    }
    throw uses;
  };
  const served = { parse, compile: (...args) => jq.compile(...args), stat: () => -1 };
  const host = new Proxy(served, { get: (_, name) => served[name] ?? (() => 0) });
  const jq = new WebAssembly.Instance(new WebAssembly.Module(binary), { host }).exports;
  const heap = new Heap(jq.memory);
  jq.reserved.value = heap.bytes.length;
  jq.builtinsSize.value = builtinsSize;
  const args = jq.allocate(64);
  heap.setStrings(args, args + 16, ["jq", "-n", "."]);
  assert.throws(() => jq.main(3, args), Map);
  return [...uses];
}
