// Applies our patches to jq-wasm's binary. docs/jq.md says what each is for, and test/utilities/jq-unpatched.test.ts
// holds the result to the answers of the binary without them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import binaryen from "binaryen";
import { builtinUses } from "./builtin-uses.mjs";
import * as names from "./names.mjs";
import { keepValuesInLocals } from "./values-in-locals.mjs";
import { itemsOf, parse, print, rewrite } from "./wat.mjs";

const { BulkMemory, BulkMemoryOpt, Multivalue, MutableGlobals, NontrappingFPToInt, SignExt } = binaryen.Features;
const features = BulkMemory | BulkMemoryOpt | Multivalue | MutableGlobals | NontrappingFPToInt | SignExt;

const inString = "(i32.store offset=152 (local.get $1) (i32.const 1))";
const backtrack = "(br_if $block35 (local.tee $4 (call $c.stack_restore (local.get $1))))";

/** In each function, text that occurs once, and what it becomes. */
const edits = [
  // A run must ask even for memory that an earlier one left.
  ["$c.sbrk", "(i32.shl (memory.size) (i32.const 16))", "(global.get $reserved)"],
  // jq sets up only the builtins that the host has chosen.
  ["$c.jq_compile_args", `(i32.const ${names.builtinsSize})`, "(global.get $builtinsSize)"],
  ["$c.jq_compile_args", "(i32.const 1))) (i32.const 136)", "(i32.const 1))) (global.get $cFunctionCount)"],
  // patches.wat explains these two.
  ["$c.jv_parser_next", `${inString} (br $label)`, `${inString} (call $takePlainText (local.get $1)) (br $label)`],
  [
    "$c.jq_next",
    backtrack,
    `(if (call $shouldReturn.inline (local.get $1))
       (then (global.set $global$0 (i32.add (local.get $2) (i32.const 6000))) (return)))
     ${backtrack}`,
  ],
];

/** Gives two binaries. The meter costs a tenth of the speed, and a worker can be ended without it. */
export function patchJq(binary) {
  assert.equal(binary.length, names.fileSize, "jq-wasm is not the version that we pin");
  const [, ...original] = withNames(parse(binaryen.readBinary(binary).emitText())[0]);
  const patches = parse(readFileSync(new URL("patches.wat", import.meta.url), "utf8"));
  const items = applyPatches(original, patches);
  const [plain, metered] = [assemble(items.map(withoutMeter)), assemble(items.map(withMeter))];
  const uses = Buffer.from(JSON.stringify(builtinUses(plain.emitBinary())));
  for (const module of [plain, metered]) module.addCustomSection("builtinUses", uses);
  return { plain: plain.emitBinary(), metered: metered.emitBinary() };
}

function withNames(module) {
  const nameOf = (id) => (/^\$\d+$/.test(id) ? `$c.${names.functions[id.slice(1)] ?? id.slice(1)}` : id);
  let importCount = 0;
  return rewrite(module, (node) => {
    const [kind, id] = node;
    if (kind === "call" || (kind === "func" && id)) return node.with(1, nameOf(id));
    if (kind === "elem") return [kind, id, ...node.slice(2).map(nameOf)];
    if (kind === "import") return [kind, '"host"', `"${names.imports[importCount++]}"`, node[3]];
    if (kind === "export") return node.with(1, `"${names.exports[JSON.parse(id)] ?? JSON.parse(id)}"`);
    // The maximum of 256 MB is too little for 50 MB of JSON, and becomes 2 GB.
    return kind === "memory" && node.length > 2 ? [kind, id, "256", "32768"] : node;
  });
}

function applyPatches(original, patches) {
  const added = [...itemsOf(patches, "func"), ...itemsOf(patches, "import").map((item) => item[3])];
  const byOriginal = (pattern) =>
    new Map(added.filter(([, name]) => pattern.test(name)).map((func) => [func[1].replace(pattern, "$$c.$1"), func]));
  const [replacements, variants] = [byOriginal(/^\$(\w+)$/), byOriginal(/^\$(\w+)\.words$/)];
  const redirect = (node) =>
    node[0] === "call" && replacements.has(node[1]) ? node.with(1, replacements.get(node[1])[1]) : node;
  const changed = original.map((item) =>
    item[0] === "func" ? rewrite(keepValuesInLocals(edited(item), variants), redirect) : item,
  );
  // The text format wants its imports first.
  const items = [...changed, ...patches];
  return [...itemsOf(items, "import"), ...items.filter(([kind]) => kind !== "import")];
}

function edited(func) {
  return edits
    .filter(([name]) => name === func[1])
    .reduce((before, [name, from, to]) => {
      const parts = print(before).split(from);
      assert.equal(parts.length, 2, `${name} is not as expected`);
      return parse(parts.join(to))[0];
    }, func);
}

/** Each turn of a loop uses up fuel. Copying or filling memory is one instruction however large the block, so it costs more. */
function withMeter(item) {
  if (item[0] !== "func" || !item[1].startsWith("$c.")) return item;
  const spend = (cost) => ["call", "$spend.inline", ["i32.const", cost]];
  return rewrite(item, (node) => {
    if (node[0] === "loop") return node.toSpliced(node[2][0] === "result" ? 3 : 2, 0, spend("1"));
    return /^memory\.(copy|fill)$/.test(node[0]) ? ["block", node, spend("400")] : node;
  });
}

function withoutMeter(item) {
  return item[1] === "$spend.inline" ? ["func", item[1], ...itemsOf(item, "param")] : item;
}

function assemble(items) {
  const module = binaryen.parseText(print(["module", ...items]));
  module.setFeatures(features);
  // What is left to inline is what patches.wat names `.words` or `.inline`.
  const functions = itemsOf(items, "func").map(([, name]) => name.slice(1));
  for (const pattern of ["c.*", ...functions.filter((name) => !name.includes("."))]) {
    binaryen.setPassArgument("no-inline", pattern);
    module.runPasses(["no-inline"]);
  }
  binaryen.setAlwaysInlineMaxSize(200);
  module.runPasses([
    "inlining",
    "remove-unused-module-elements",
    "tuple-optimization",
    "coalesce-locals",
    "reorder-locals",
  ]);
  assert.ok(module.validate());
  return module;
}
