import { mebi } from "./limits.js";
import { now } from "./scheduler.js";

interface MemoryLimit {
  maxMb: number;
  /** The key of the config that sets it, for messages. */
  setting: string;
  /** True for the HTTP gateway, where all resident memory counts. Inside an app, only what scripts hold counts. */
  wholeProcess: boolean;
}

/** How full the process is, by the heap or by the configured limit, whichever is fuller. A level of 1 is the limit. */
export interface Pressure {
  level: number;
  /** Whether garbage is part of the measure. */
  hasGarbage: boolean;
  describe(): string;
}

export const defaultMemoryMb = 2048;

const defaultLimit: MemoryLimit = { maxMb: defaultMemoryMb, setting: "maxMemoryMb", wholeProcess: false };
const limits = new Set<MemoryLimit>();
let limit = defaultLimit;

/** All shells of the process share one limit: the latest that is still in force. Returns the function that lifts it. */
export function limitProcessMemory(next: MemoryLimit): () => void {
  limits.add(next);
  limit = next;
  return () => {
    limits.delete(next);
    limit = [...limits].at(-1) ?? defaultLimit;
  };
}

export const maxBytes = (): number => limit.maxMb * mebi;

export const inMb = (bytes: number): string => `${Math.ceil(bytes / mebi)} MB`;

const v8 = (): typeof import("node:v8") => process.getBuiltinModule("node:v8");

/** `heap_size_limit` includes the young generation, which cannot keep anything for long. */
const youngGeneration = 48 * mebi;

/** `inHeap` and `outside` are what running scripts are thought to hold. */
export function measure(inHeap: number, outside: number): Pressure {
  const { used_heap_size: heap, heap_size_limit: heapLimit, external_memory: external } = v8().getHeapStatistics();
  const used = limit.wholeProcess ? process.memoryUsage.rss() : Math.min(inHeap, heap + external) + outside;
  const heapLevel = heap / Math.max(heapLimit - youngGeneration, heapLimit / 2);
  if (heapLevel > used / maxBytes()) {
    const describe = (): string =>
      `Node's heap is nearly full (${inMb(heap)} of ${inMb(heapLimit)}; running calls hold about ${inMb(Math.min(inHeap, heap))} of that)`;
    return { level: heapLevel, hasGarbage: true, describe };
  }
  const describe = (): string => `the process is short of memory (${limit.setting} is ${limit.maxMb})`;
  return { level: used / maxBytes(), hasGarbage: limit.wholeProcess, describe };
}

let collect: (() => void) | undefined;
let nextCollection = 0;

/**
 * V8 lets garbage grow to several times the live data, and nobody should be stopped for garbage.
 * Gives false if it is too soon: collecting may take a fifth of the time at most.
 */
export function collectGarbage(): boolean {
  const start = now();
  if (start < nextCollection) return false;
  collect ??= globalThis.gc ?? exposeCollector();
  collect();
  nextCollection = now() + 4 * (now() - start);
  return true;
}

function exposeCollector(): () => void {
  v8().setFlagsFromString("--expose-gc");
  const gc: () => void = process.getBuiltinModule("node:vm").runInNewContext("gc");
  v8().setFlagsFromString("--no-expose-gc");
  return gc;
}
