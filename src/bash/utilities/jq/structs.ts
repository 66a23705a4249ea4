import type { Heap } from "./heap.js";

// Readers of jq's C structs. A value (`jv`) is four words: its kind, a size, and a pointer or a double.

const valueSize = 16;
const kinds = { null: 1, number: 4, string: 5, array: 6 } as const;
/** Set in the kind of a value that points to a reference count. */
const counted = 0x80;
/** Where the characters of a string, and the elements of an array, begin. */
const contentStart = 16;

const slot = { start: 8, size: 40, key: 8, value: 24 } as const;
const sortItem = { key: 16 } as const;
const instruction = { next: 0, symbol: 64, body: 84, arguments: 92 } as const;
const bytecode = { constants: 16, functions: 36, functionCount: 40 } as const;

/** Where a `jq_state` points to its bytecode. */
export const bytecodeField = 8;

const sizeOf = (heap: Heap, value: number): number => heap.int(value + 4);
const pointerOf = (heap: Heap, value: number): number => heap.int(value + 8);
const stringAt = (heap: Heap, value: number): string => heap.string(pointerOf(heap, value) + contentStart);

/** The name and size of a `locfile`, which is a text to parse. */
export function sourceAt(heap: Heap, file: number): { name: string; size: number } {
  return { name: stringAt(heap, file), size: heap.int(file + 20) };
}

/** The keys of an object, each with the address of its value. */
export function entriesOf(heap: Heap, object: number): Map<string, number> {
  const entries = new Map<string, number>();
  for (let index = 0; index < sizeOf(heap, object); index++) {
    const address = pointerOf(heap, object) + slot.start + index * slot.size;
    if (heap.bytes[address + slot.key] !== kinds.null)
      entries.set(stringAt(heap, address + slot.key), address + slot.value);
  }
  return entries;
}

/** Copies of more keys than this could fill the JavaScript heap. */
const maxKeyBytes = 64 * 1024 * 1024;

/**
 * The keys of items to sort, if all are strings, or all are arrays of one string as `sort_by` makes.
 * Each character stands for a byte, since jq orders strings by their bytes.
 */
export function stringKeysOf(heap: Heap, items: readonly number[]): string[] | undefined {
  const kindOf = (value: number): number => heap.int(value) & 15;
  const areWrapped = kindOf((items[0] as number) + sortItem.key) === kinds.array;
  const keys = [];
  let total = 0;
  for (const item of items) {
    let key = item + sortItem.key;
    if (areWrapped) {
      if (kindOf(key) !== kinds.array || sizeOf(heap, key) !== 1) return undefined;
      // A slice has its offset in the upper half of the first word.
      key = pointerOf(heap, key) + contentStart + (heap.int(key) >>> 16) * valueSize;
    }
    if (kindOf(key) !== kinds.string) return undefined;
    const start = pointerOf(heap, key) + contentStart;
    const length = heap.int(pointerOf(heap, key) + 8) >>> 1;
    total += length + contentStart;
    if (total > maxKeyBytes) return undefined;
    keys.push(heap.latin1(start, length));
  }
  return keys;
}

/** `jv_copy` */
export function copyValue(heap: Heap, from: number, to: number): void {
  heap.bytes.copyWithin(to, from, from + valueSize);
  const count = pointerOf(heap, from);
  if (heap.int(from) & counted) heap.setInt(count, heap.int(count) + 1);
}

/** Writes a number whose size field is set. No number of jq's own has one, so it can be found in the bytecode. */
export function setPlaceholder(heap: Heap, value: number, index: number): void {
  heap.setInts(value, [kinds.number, index + 1, 0, 0]);
}

/** The placeholders among the constants of a compiled function and of those inside it. */
export function placeholdersIn(heap: Heap, code: number): { address: number; index: number }[] {
  const found = [];
  const pending = [code];
  for (const next of pending) {
    const constants = next + bytecode.constants;
    for (let element = 0; element < sizeOf(heap, constants); element++) {
      const address = pointerOf(heap, constants) + contentStart + element * valueSize;
      const size = sizeOf(heap, address);
      if (heap.bytes[address] === kinds.number && size > 0) found.push({ address, index: size - 1 });
    }
    pending.push(...heap.ints(heap.int(next + bytecode.functions), heap.int(next + bytecode.functionCount)));
  }
  return found;
}

/** The instructions of a parsed `block`, without those inside them. */
export function instructionsOf(heap: Heap, block: number): number[] {
  const list = [];
  for (let at = heap.int(block); at !== 0; at = heap.int(at + instruction.next)) list.push(at);
  return list;
}

/** Every name that these instructions define or use, at any depth, beginning with their own. */
export function symbolsIn(heap: Heap, instructions: readonly number[]): string[] {
  const symbols = [];
  const pending = [...instructions];
  for (const at of pending) {
    const symbol = heap.int(at + instruction.symbol);
    if (symbol !== 0) symbols.push(heap.string(symbol));
    pending.push(...instructionsOf(heap, at + instruction.body), ...instructionsOf(heap, at + instruction.arguments));
  }
  return symbols;
}
