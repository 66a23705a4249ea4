/**
 * The result, then the parameters, of each kind of function that SQLite calls back:
 * `i` is 32 bits, `j` 64, and `v` nothing.
 */
const signatures = ["ii", "iii", "iiii", "iiiii", "iiiiii", "iiiiiii", "iij", "iiiij", "viii"] as const;

export type Signature = (typeof signatures)[number];
export type Callback = (...args: never[]) => unknown;

const valueTypes: Record<string, number> = { i: 0x7f, j: 0x7e };
const modules = new Map<Signature, WebAssembly.Module>();

/** A function table takes only WebAssembly's own functions, so this passes one through a module that exports its import. */
export function asWasmFunction(signature: Signature, callback: Callback): unknown {
  const module = modules.get(signature) ?? new WebAssembly.Module(passThrough(signature));
  modules.set(signature, module);
  return (new WebAssembly.Instance(module, { m: { f: callback } }).exports as { f: unknown }).f;
}

function passThrough([result, ...parameters]: Signature): Uint8Array {
  const sized = (items: number[]): number[] => [items.length, ...items];
  const name = (letter: string): number[] => sized([letter.charCodeAt(0)]);
  const list = (letters: string[]): number[] => sized(letters.map((letter) => valueTypes[letter] as number));
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const typeSection = [1, ...sized([1, 0x60, ...list(parameters), ...list(result === "v" ? [] : ["i"])])];
  const importSection = [2, ...sized([1, ...name("m"), ...name("f"), 0, 0])];
  const exportSection = [7, ...sized([1, ...name("f"), 0, 0])];
  return Uint8Array.from([...header, ...typeSection, ...importSection, ...exportSection]);
}
