import { MemoryAccount } from "../../bash/runtime/memory.js";
import { now, RunTurns, sliceIsSpent, waitForTurn } from "../../bash/runtime/scheduler.js";

/** A message is held as it came, and again once it is parsed. */
const copies = 3;
const shortMessage = 1024 * 1024;
/** A connection can end silently, so a message that has stopped arriving is no longer counted. */
const abandonedMs = 5000;

/**
 * Counts a long message against the process's memory and time slices while it arrives, and pauses reading when either
 * is short. Otherwise a hundred large results could fill the heap before any script saw one.
 */
export class MessageMeter {
  private readonly turns = new RunTurns();
  private size = 0;
  private counted: { account: MemoryAccount; timer: NodeJS.Timeout } | undefined;

  /** Gives a promise if reading must pause. */
  add(size: number): Promise<void> | undefined {
    this.size += size;
    if (this.size <= shortMessage) return undefined;
    this.counted ??= this.startCounting();
    const { account, timer } = this.counted;
    timer.refresh();
    account.addValue(copies * this.size);
    return account.wait() ?? (sliceIsSpent(now()) ? waitForTurn(this.turns) : undefined);
  }

  /** The message is complete. */
  end(): void {
    this.size = 0;
    this.counted?.account.close();
    clearTimeout(this.counted?.timer);
    this.counted = undefined;
  }

  private startCounting(): { account: MemoryAccount; timer: NodeJS.Timeout } {
    const account = new MemoryAccount({ caller: this });
    const timer = setTimeout(() => (account.isWaiting ? timer.refresh() : this.end()), abandonedMs).unref();
    return { account, timer };
  }
}
