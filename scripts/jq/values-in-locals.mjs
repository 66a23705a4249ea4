// jq's value, `jv`, is a struct of two 64-bit words. In WebAssembly's C convention, a caller copies such an argument
// into a slot of its stack frame, in memory, and passes the address. V8 keeps all those copies, and they are a third
// of the time of a filter that computes a lot. This pass keeps the two words in locals, which V8 puts in registers.
import { itemsOf, print, rewrite, walk } from "./wat.mjs";

const wordSize = 8;
const valueSize = 16;

/** Of its own variables, only an array and some buffers are larger than a value, and it reaches those by address. */
const interpreter = "$c.jq_next";

/**
 * `variants` maps the name of a function to one that takes and gives each `jv` as two `i64`s.
 * Gives `func` with its calls going to those, and with the slots that then need no address in locals.
 */
export function keepValuesInLocals(func, variants) {
  const frame = frameOf(func);
  if (!frame) return func;
  let argumentsEnd = 0;
  const calling = rewrite(func, (node) => {
    const variant = node[0] === "call" && variants.get(node[1]);
    const call = variant && callWithWords(variant, node.slice(2), frame);
    if (!call) return node;
    argumentsEnd = Math.max(argumentsEnd, call.end);
    return call.node;
  });
  const words = privateWords(calling, frame, func[1] === interpreter ? Infinity : argumentsEnd);
  const result = rewrite(calling, (node) => {
    const access = accessOf(node, frame);
    if (!words.has(access?.offset)) return node;
    const local = `$word${access.offset}`;
    if (node[0] === "i64.store") return ["local.set", local, access.value];
    if (node[0] === "i64.load") return ["local.get", local];
    return ["i32.and", ["i32.wrap_i64", ["local.get", local]], ["i32.const", "255"]];
  });
  const locals = [...words].map((offset) => ["local", `$word${offset}`, "i64"]);
  return result.toSpliced(
    result.indexOf(itemsOf(result, "local")[0]),
    0,
    ["local", "$value", ["tuple", "i64", "i64"]],
    ...locals,
  );
}

/** The local that holds the address of the function's stack frame, and never anything else. */
function frameOf(func) {
  const [kind, frame] = itemsOf(func, "global.set")[0]?.[2] ?? [];
  if (kind !== "local.tee" || !itemsOf(func, "local").some(([, name]) => name === frame)) return undefined;
  let assignments = 0;
  walk(func, ([op, local]) => {
    if (local === frame && (op === "local.set" || op === "local.tee")) assignments++;
  });
  return assignments === 1 ? frame : undefined;
}

/** If the expression is an address in the frame, its offset. */
function offsetOf([op, left, right], frame) {
  if (op === "local.get") return left === frame ? 0 : undefined;
  if ((op !== "i32.add" && op !== "i32.sub") || right[0] !== "i32.const") return undefined;
  if (left[0] !== "local.get" || left[1] !== frame) return undefined;
  return op === "i32.add" ? Number(right[1]) : -Number(right[1]);
}

/** If the expression loads from the frame or stores to it: where, and what it stores. */
function accessOf(node, frame) {
  if (!/^[if]\d\d\.(load|store)/.test(node[0])) return undefined;
  const [address, value] = node.filter(Array.isArray);
  const base = offsetOf(address, frame);
  return base === undefined ? undefined : { offset: base + Number(/^offset=(\d+)/.exec(node[1])?.[1] ?? 0), value };
}

/** The call of a variant, and where the last of its slots ends. */
function callWithWords(variant, args, frame) {
  // The words are loaded in their turn, so a later argument must not be what stores them.
  if (/store|call/.test(args.map(print).join())) return undefined;
  const types = itemsOf(variant, "param").map((parameter) => parameter.at(-1));
  const load = (offset) => ["i64.load", `offset=${offset}`, ["local.get", frame]];
  const givesValue = itemsOf(variant, "result")[0]?.length === 3;
  const operands = [];
  let end = 0;
  // C's function gives a value by storing it at the address in its first argument.
  for (const arg of givesValue ? args.slice(1) : args) {
    if (types[operands.length] !== "i64") {
      operands.push(arg);
      continue;
    }
    const offset = offsetOf(arg, frame);
    if (offset === undefined) return undefined;
    operands.push(load(offset), load(offset + wordSize));
    end = Math.max(end, offset + valueSize);
  }
  const call = ["call", variant[1], ...operands];
  if (!givesValue) return { node: call, end };
  const result = offsetOf(args[0], frame);
  if (result === undefined) return undefined;
  const stores = [0, 1].map((word) => [
    "i64.store",
    `offset=${result + word * wordSize}`,
    ["local.get", frame],
    ["tuple.extract", "2", word, ["local.get", "$value"]],
  ]);
  return { node: ["block", ["local.set", "$value", call], ...stores], end };
}

/**
 * The offsets of the words that no pointer can reach. LLVM puts the slots for arguments below the function's own
 * variables, so only those below `end` are looked at: a variable may be a struct or an array of any size.
 * So may the arguments of a `printf`, but their caller never loads them.
 */
function privateWords(func, frame, end) {
  const loaded = new Set();
  const mustStay = new Set();
  const keep = (offset, size) => {
    for (let word = offset - (offset % wordSize); word < offset + size; word += wordSize) mustStay.add(word);
  };
  const visit = (node) => {
    // This only gives the frame back, or sets the stack pointer to it again.
    if (node[0] === "global.set" && offsetOf(node[2], frame) !== undefined) return false;
    const access = accessOf(node, frame);
    const offset = access?.offset ?? offsetOf(node, frame);
    if (offset === undefined) return true;
    // The first byte of a value is its kind.
    const isWordOrKind = /^(i64\.load|i64\.store|i32\.load8_u)$/.test(node[0]) && offset % wordSize === 0;
    if (!isWordOrKind) keep(offset, access ? wordSize : valueSize);
    else if (!access.value) loaded.add(offset);
    walk(access?.value, visit);
    return false;
  };
  walk(func, visit);
  const isPrivate = (word) => word < end && !mustStay.has(word);
  return new Set([...loaded].filter(isPrivate).flatMap((word) => [word, word + wordSize].filter(isPrivate)));
}
