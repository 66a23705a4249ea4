import { byteLength } from "../../text/text.js";
import type { Heap } from "./heap.js";
import { errno, fileMode, type JqHost } from "./host.js";
import type { JqOutput } from "./output.js";

interface Cursor {
  /** The number of the next chunk. */
  index: number;
  chunk: Uint8Array;
  position: number;
}

const statSize = 96;
const noBytes = new Uint8Array(0);

/** The system calls on files, for one call of jq. */
export class JqFiles {
  private readonly cursors: Cursor[] = [];
  private nextDescriptor = 3;
  /** The paths that `stat` was asked about. */
  readonly examined: string[] = [];
  private readonly heap: Heap;
  private readonly host: JqHost;

  constructor(heap: Heap, host: JqHost) {
    this.heap = heap;
    this.host = host;
  }

  open(path: number): number {
    const descriptor = this.nextDescriptor++;
    return this.host.open(descriptor, this.heap.string(path)) || descriptor;
  }

  /** Describes the path, or without one an open file. jq looks at nothing but the type. */
  stat(path: number | undefined, result: number): number {
    let mode = fileMode;
    if (path !== undefined) {
      const name = this.heap.string(path);
      this.examined.push(name);
      mode = this.host.stat(name);
    }
    if (mode < 0) return mode;
    this.heap.bytes.fill(0, result, result + statSize);
    this.heap.setInt(result + 4, mode);
    return 0;
  }

  exists(path: string): boolean {
    return this.host.stat(path) >= 0;
  }

  getcwd(cwd: string, buffer: number, size: number): number {
    return byteLength(cwd) < size ? this.heap.setString(buffer, cwd) - buffer : -errno.ERANGE;
  }

  read(descriptor: number, vectors: number, count: number, result: number): number {
    const { heap } = this;
    this.cursors[descriptor] ??= { index: 0, chunk: noBytes, position: 0 };
    const cursor = this.cursors[descriptor];
    if (cursor.position === cursor.chunk.length) {
      cursor.chunk = this.host.read(descriptor, cursor.index);
      cursor.position = 0;
      if (cursor.chunk.length > 0) cursor.index++;
    }
    const start = cursor.position;
    for (let vector = vectors; vector < vectors + 8 * count; vector += 8) {
      const end = Math.min(cursor.position + heap.int(vector + 4), cursor.chunk.length);
      if (end > cursor.position) heap.bytes.set(cursor.chunk.subarray(cursor.position, end), heap.int(vector));
      cursor.position = end;
    }
    heap.setInt(result, cursor.position - start);
    return 0;
  }

  write(output: JqOutput, vectors: number, count: number, result: number): number {
    const { heap } = this;
    let written = 0;
    for (let vector = vectors; vector < vectors + 8 * count; vector += 8) {
      let from = heap.int(vector);
      const end = from + heap.int(vector + 4);
      written += end - from;
      while (from < end) {
        from = output.append(heap.bytes, from, end);
        if (from < end) this.host.wrote(true);
      }
    }
    heap.setInt(result, written);
    this.host.wrote(false);
    return 0;
  }
}
