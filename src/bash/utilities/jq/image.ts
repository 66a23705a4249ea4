import { layout } from "./binary.js";
import type { Heap } from "./heap.js";

/** The stack has room for jq's deepest nesting: 10,000 calls of `delpaths` take 28 MB. The heap follows it. */
export const stackEnd = 32 * 1024 * 1024;

/** A copy of all that jq remembers between calls: C's variables, and the heap. */
export class Image {
  private readonly variables: Uint8Array;
  private readonly allocated: Uint8Array;

  constructor(heap: Heap) {
    this.variables = heap.bytes.slice(layout.variablesStart, layout.variablesEnd);
    this.allocated = heap.bytes.slice(stackEnd, heap.int(layout.heapEnd));
  }

  /** The bytes that an image would take now. */
  static sizeOf(heap: Heap): number {
    return layout.variablesEnd - layout.variablesStart + heap.int(layout.heapEnd) - stackEnd;
  }

  restore(heap: Heap): void {
    heap.bytes.set(this.variables, layout.variablesStart);
    heap.bytes.set(this.allocated, stackEnd);
  }
}
