import type { DirectoryEntries, FsNode } from "../nodes.js";

/** Directory entries that are looked up on every use, and never stored. */
export class LiveEntries implements DirectoryEntries {
  readonly get: (name: string) => FsNode | undefined;
  readonly keys: () => string[];
  readonly getListed: DirectoryEntries["getListed"];

  constructor(
    get: (name: string) => FsNode | undefined,
    keys: () => string[],
    getListed?: DirectoryEntries["getListed"],
  ) {
    this.get = get;
    this.keys = keys;
    this.getListed = getListed;
  }

  get size(): number {
    return this.keys().length;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  *values(): Generator<FsNode> {
    for (const [, node] of this) yield node;
  }

  *[Symbol.iterator](): Generator<[string, FsNode]> {
    for (const name of this.keys()) {
      const node = this.get(name);
      if (node) yield [name, node];
    }
  }
}
