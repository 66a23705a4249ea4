/** Bytes of WebAssembly, nested as is convenient. */
export type Code = number | readonly Code[];

function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, ...signed(value >> 7)];
}

/** The few instructions that our patches use. All work on 32-bit integers. */
export const op = {
  const: (value: number): Code => [0x41, signed(value)],
  get: (local: number): Code => [0x20, local],
  set: (local: number): Code => [0x21, local],
  call: (index: number): Code => [0x10, unsigned(index)],
  load: (offset: number): Code => [0x28, 2, unsigned(offset)],
  loadSignedByte: [0x2c, 0, 0],
  store: (offset: number): Code => [0x36, 2, unsigned(offset)],
  memorySize: [0x3f, 0],
  add: 0x6a,
  shiftLeft: 0x74,
  equal: 0x46,
  notEqual: 0x47,
  atLeast: 0x4e,
  if: (...body: Code[]): Code => [0x04, 0x40, body, 0x0b],
  loop: (...body: Code[]): Code => [0x03, 0x40, body, 0x0b],
  branch: (depth: number): Code => [0x0c, depth],
  return: 0x0f,
} as const;

export function bytesOf(code: Code): Buffer {
  return Buffer.from(([code] as unknown[]).flat(20) as number[]);
}

/** Gives a number, and the position after it. */
export function readUnsigned(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; ; at++) {
    const byte = bytes[at] as number;
    value |= (byte & 127) << (7 * (at - start));
    if (byte < 128) return [value, at + 1];
  }
}

/** Gives bytes that follow their length, and the position after them. */
function readSized(bytes: Buffer, start: number): [content: Buffer, end: number] {
  const [size, from] = readUnsigned(bytes, start);
  return [bytes.subarray(from, from + size), from + size];
}

const sized = (content: Buffer): Buffer[] => [Buffer.from(unsigned(content.length)), content];

const headerSize = 8;
const section = { imports: 2, functions: 3, memory: 5, exports: 7, code: 10 } as const;

/** Changes the functions of a module that imports nothing but functions, and has under 128 types. */
export class ModuleEditor {
  private readonly header: Buffer;
  private readonly sections = new Map<number, Buffer>();
  private bodies: Buffer[] = [];
  /** Imports come first in the numbering of functions. */
  private readonly importCount: number;

  constructor(binary: Buffer) {
    this.header = binary.subarray(0, headerSize);
    for (let at = headerSize; at < binary.length; ) {
      const [content, end] = readSized(binary, at + 1);
      this.sections.set(binary[at] as number, content);
      at = end;
    }
    [this.importCount] = readUnsigned(this.section("imports"), 0);
    const code = this.section("code");
    for (let [, at] = readUnsigned(code, 0); at < code.length; ) {
      const [body, end] = readSized(code, at);
      this.bodies.push(body);
      at = end;
    }
  }

  /** Gives a function a new body, with `locals` integers beside its parameters. */
  define(index: number, code: Code, locals = 0): void {
    this.bodies[index - this.importCount] = bytesOf([1, locals, 0x7f, code, 0x0b]);
  }

  /** Replaces instructions that occur once in a function. */
  replace(index: number, from: Code, to: Code): void {
    const body = this.bodies[index - this.importCount] as Buffer;
    const old = bytesOf(from);
    const at = body.indexOf(old);
    if (at < 0 || at !== body.lastIndexOf(old)) throw new Error(`function ${index} is not as expected`);
    const parts = [body.subarray(0, at), bytesOf(to), body.subarray(at + old.length)];
    this.bodies[index - this.importCount] = Buffer.concat(parts);
  }

  changeBodies(change: (body: Buffer) => Buffer): void {
    this.bodies = this.bodies.map(change);
  }

  /** Adds a copy of a function, and gives its index. */
  copy(index: number): number {
    const types = this.section("functions");
    const [, start] = readUnsigned(types, 0);
    this.append("functions", types[start + index - this.importCount] as number);
    return this.importCount + this.bodies.push(this.bodies[index - this.importCount] as Buffer) - 1;
  }

  export(name: string, index: number): void {
    this.append("exports", [name.length, [...Buffer.from(name)], 0, unsigned(index)]);
  }

  setMemoryPages(initial: number, maximum: number): void {
    this.sections.set(section.memory, bytesOf([1, 1, unsigned(initial), unsigned(maximum)]));
  }

  toBytes(): Buffer {
    const code = [bytesOf(unsigned(this.bodies.length)), ...this.bodies.flatMap(sized)];
    this.sections.set(section.code, Buffer.concat(code));
    const sections = [...this.sections].flatMap(([id, content]) => [Buffer.of(id), ...sized(content)]);
    return Buffer.concat([this.header, ...sections]);
  }

  private section(name: keyof typeof section): Buffer {
    return this.sections.get(section[name]) as Buffer;
  }

  private append(name: keyof typeof section, entry: Code): void {
    const entries = this.section(name);
    const [count, start] = readUnsigned(entries, 0);
    const parts = [bytesOf(unsigned(count + 1)), entries.subarray(start), bytesOf(entry)];
    this.sections.set(section[name], Buffer.concat(parts));
  }
}
