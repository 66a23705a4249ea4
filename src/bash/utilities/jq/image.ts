import { layout } from "./binary.js";
import type { Heap } from "./heap.js";

/** The stack has room for jq's deepest nesting: 10,000 calls of `delpaths` take 28 MB. The heap follows it. */
export const stackEnd = 32 * 1024 * 1024;

const variablesSize = layout.variablesEnd - layout.variablesStart;

/** A copy of all that jq remembers between calls: C's variables, and the heap. */
export class Image {
  private readonly variables: Uint8Array;
  private readonly allocated: Uint8Array;

  constructor(heap: Heap) {
    // Each new filter makes an image, and one buffer that is not zeroed first is the cheapest.
    const copy = Buffer.allocUnsafeSlow(Image.sizeOf(heap));
    copy.set(heap.bytes.subarray(layout.variablesStart, layout.variablesEnd));
    copy.set(heap.bytes.subarray(stackEnd, heap.int(layout.heapEnd)), variablesSize);
    this.variables = copy.subarray(0, variablesSize);
    this.allocated = copy.subarray(variablesSize);
  }

  /** The bytes that an image would take now. */
  static sizeOf(heap: Heap): number {
    return variablesSize + heap.int(layout.heapEnd) - stackEnd;
  }

  restore(heap: Heap): void {
    heap.bytes.set(this.variables, layout.variablesStart);
    heap.bytes.set(this.allocated, stackEnd);
  }
}
