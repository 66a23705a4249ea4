/** The little that we use of it. TypeScript has these types only in its browser libraries. */
declare namespace WebAssembly {
  class Module {}
  class RuntimeError extends Error {}
  class Instance {
    constructor(module: Module, imports: object);
    readonly exports: unknown;
  }
  interface Memory {
    readonly buffer: ArrayBuffer;
    grow(pages: number): number;
  }
  function compile(bytes: Uint8Array): Promise<Module>;
}
