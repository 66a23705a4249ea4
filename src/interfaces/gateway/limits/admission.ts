import { LRUCache } from "lru-cache";
import { heldByRuns } from "../../../bash/runtime/memory.js";
import { collectGarbage } from "../../../bash/runtime/memory-gauge.js";
import type { GatewaySettings } from "../../config/gateway-schema.js";
import { tryLater } from "./refusal.js";

type Subject = string | undefined;

const minuteMs = 60_000;
const maxTransfersPerCaller = 4;

/** The total size that idle sessions may keep when memory is short, in characters. */
export function maxIdleSize({ maxMemoryMb }: GatewaySettings): number {
  return (maxMemoryMb * 2 ** 20) / 4;
}

/** How many of something each caller has. */
class Quota {
  private readonly counts = new Map<Subject, number>();
  private readonly max: number;
  private readonly excess: string;

  constructor(max: number, excess: string) {
    this.max = max;
    this.excess = excess;
  }

  isUsedBy(subject: Subject): boolean {
    return this.counts.has(subject);
  }

  /** Returns the function that gives it back. */
  take(subject: Subject): () => void {
    const count = this.counts.get(subject) ?? 0;
    if (count >= this.max) throw tryLater(429, this.excess);
    this.counts.set(subject, count + 1);
    return () => {
      const left = (this.counts.get(subject) ?? 1) - 1;
      if (left > 0) this.counts.set(subject, left);
      else this.counts.delete(subject);
    };
  }
}

/** Applies one replica's limits on requests, calls and memory, and tracks the work to finish before it stops. */
export class Admission {
  readonly calls: Quota;
  readonly streams: Quota;
  readonly transfers: Quota;
  readonly settings: GatewaySettings;
  private readonly minutes = new LRUCache<string, { requests: number }>({ max: 100_000, ttl: minuteMs });
  private readonly running = new Set<Promise<unknown>>();
  private isStopping = false;

  constructor(settings: GatewaySettings) {
    const { maxCallsPerCaller: calls, maxSessionsPerCaller: streams } = settings;
    this.settings = settings;
    this.calls = new Quota(calls, `too many calls at once (gateway.maxCallsPerCaller is ${calls})`);
    this.streams = new Quota(streams, `too many open streams (gateway.maxSessionsPerCaller is ${streams})`);
    this.transfers = new Quota(maxTransfersPerCaller, `over ${maxTransfersPerCaller} file requests at once`);
  }

  countRequest(subject = ""): void {
    const { maxRequestsPerMinute: max } = this.settings;
    const minute = this.minutes.get(subject) ?? { requests: 0 };
    if (minute.requests === 0) this.minutes.set(subject, minute);
    if (++minute.requests <= max) return;
    const seconds = Math.ceil(this.minutes.getRemainingTTL(subject) / 1000);
    throw tryLater(429, `too many requests (gateway.maxRequestsPerMinute is ${max})`, seconds);
  }

  /**
   * Running calls' memory is not counted: they are paused or stopped instead, so that others are not refused for them.
   */
  get isShortOfMemory(): boolean {
    const { inHeap, outside } = heldByRuns();
    return process.memoryUsage.rss() - inHeap - outside > this.settings.maxMemoryMb * 2 ** 20;
  }

  checkMemory(): void {
    if (!this.isShortOfMemory) return;
    // The memory may be garbage, which a process that only refuses calls would never collect.
    setImmediate(collectGarbage);
    const { maxMemoryMb } = this.settings;
    throw tryLater(503, `the gateway is short of memory (gateway.maxMemoryMb is ${maxMemoryMb})`, 30);
  }

  checkOpen(): void {
    if (this.isStopping) throw tryLater(503, "this replica is stopping");
  }

  async run<T>(quota: Quota, subject: Subject, work: () => Promise<T>): Promise<T> {
    this.checkOpen();
    // A caller's only call runs even when memory is short, so that they can delete things.
    if (quota.isUsedBy(subject)) this.checkMemory();
    const freeSlot = quota.take(subject);
    const running = work();
    this.running.add(running);
    try {
      return await running;
    } finally {
      this.running.delete(running);
      freeSlot();
    }
  }

  /** Takes no more work. Settles when what is running has ended. */
  async drain(): Promise<void> {
    this.isStopping = true;
    await Promise.allSettled(this.running);
  }
}
