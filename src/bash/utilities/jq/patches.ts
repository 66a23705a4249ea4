import { readFile } from "node:fs/promises";
import { inPackage } from "../../runtime/package-files.js";
import { functions, hookImport, hooks, layout } from "./binary.js";
import { addMeter } from "./meter.js";
import { type Code, ModuleEditor, op } from "./wasm.js";

/**
 * Loads jq with our patches. test/utilities/jq-unpatched.test.ts holds it to the answers of the binary
 * without them. The meter costs an eighth of the speed, and a worker can be ended without it.
 */
export async function compileJq({ metered }: { metered: boolean }): Promise<WebAssembly.Module> {
  const binary = await readFile(inPackage("dist/jq.wasm"));
  if (binary.length !== layout.fileSize) throw new Error("jq-wasm is not the version that we pin");
  const module = new ModuleEditor(binary);
  letHostLimitMemory(module);
  module.export("allocate", functions.allocate);
  letBuiltinsVary(module);
  addHooks(module);
  startObjectsSmall(module);
  skipAscii(module);
  releaseQuickly(module);
  if (metered) addMeter(module);
  return WebAssembly.compile(module.toBytes());
}

const variable = (address: number): Code => [op.const(0), op.load(address)];

/** The maximum of 256 MB, too little for 50 MB of JSON, becomes 2 GB. A run must ask even for memory that an earlier one left. */
function letHostLimitMemory(module: ModuleEditor): void {
  module.setMemoryPages(256, 32_768);
  module.replace(functions.sbrk, [op.memorySize, op.const(16), op.shiftLeft], variable(layout.reserved));
}

/** Each hooked function calls the host instead, with its number in `layout.hook`. The host can call the original. */
function addHooks(module: ModuleEditor): void {
  for (const [number, { name, index, parameters }] of hooks.entries()) {
    module.export(name, module.copy(index));
    const args = [0, 1, 2, 3].map((local) => (local < parameters ? op.get(local) : op.const(0)));
    module.define(index, [op.const(0), op.const(number), op.store(layout.hook), args, op.call(hookImport), op.return]);
  }
}

/** The length of the builtins' text and of their table come from memory, where builtins.ts puts them. */
function letBuiltinsVary(module: ModuleEditor): void {
  module.replace(functions.compile, op.const(layout.builtinsSize), variable(layout.keptBuiltinsSize));
  module.replace(
    functions.compile,
    [op.const(layout.cFunctionCount), op.notEqual],
    [variable(layout.keptCFunctionCount), op.notEqual],
  );
}

/** A new object had room for eight keys, 392 bytes, which was most of the memory of small records. It still doubles when full. */
function startObjectsSmall(module: ModuleEditor): void {
  const capacity = 2;
  const nullValue = [1, 0, 0, 0];
  const slots = Array.from({ length: capacity }, (_, index) => [index - 1, 0, ...nullValue, ...nullValue]);
  // A reference count, the slots in use, the slots (a link, a hash, a key, a value), and two empty buckets a slot.
  const words = [1, 0, ...slots.flat(), ...new Array<number>(2 * capacity).fill(-1)];
  const [result, object] = [0, 1];
  const objectKind = 0x87;
  const fill = (local: number, values: Code[]): Code =>
    values.map((value, index) => [op.get(local), value, op.store(4 * index)]);
  const code = [
    [op.const(4 * words.length), op.call(functions.allocate), op.set(object)],
    fill(object, words.map(op.const)),
    fill(result, [op.const(objectKind), op.const(capacity), op.get(object), op.const(0)]),
  ];
  module.define(functions.newObject, code, 1);
}

/** Checking a string for valid UTF-8 made a call for each character, a fifth of the time of parsing. */
function skipAscii(module: ModuleEditor): void {
  const original = module.copy(functions.isValidUtf8);
  const [at, end] = [0, 1];
  module.define(functions.isValidUtf8, [
    op.loop(
      [op.get(at), op.get(end), op.equal, op.if(op.const(1), op.return)],
      [op.get(at), op.loadSignedByte, op.const(0), op.atLeast],
      op.if(op.get(at), op.const(1), op.add, op.set(at), op.branch(1)),
    ),
    [op.get(at), op.get(end), op.call(original)],
  ]);
}

/** `jv_free` prepares to walk a tree at every call, though most calls have nothing to free. They were a tenth of any filter's time. */
function releaseQuickly(module: ModuleEditor): void {
  const original = module.copy(functions.release);
  const [value, count] = [0, 1];
  const references = [op.get(count), op.load(0)];
  const code = [
    // The kind of a value that has a reference count is negative.
    [op.get(value), op.loadSignedByte, op.const(0), op.atLeast, op.if(op.return)],
    [op.get(value), op.load(8), op.set(count), references, op.const(2), op.atLeast],
    op.if(op.get(count), references, op.const(-1), op.add, op.store(0), op.return),
    [op.get(value), op.call(original)],
  ];
  module.define(functions.release, code, 1);
}
