import type { Budget } from "../../bash/runtime/budget.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { deferred } from "../../bash/runtime/waiting.js";
import type { Source } from "../protocol/source.js";

interface Party {
  inFlight: number;
  readonly waiting: Set<() => void>;
}

/** Bounds the calls in flight to one source. A free slot goes to the caller who holds the fewest, so none can crowd out another. */
export class Slots {
  /** Called when the last call has ended. */
  onIdle: (() => void) | undefined;
  inFlight = 0;
  private readonly parties = new Map<unknown, Party>();

  /** Call `release` afterwards, unless this throws. */
  take(caller: unknown, limit: number, budget: Budget): Maybe<void> {
    const party = this.parties.get(caller) ?? { inFlight: 0, waiting: new Set() };
    this.parties.set(caller, party);
    if (this.inFlight < limit) {
      this.inFlight++;
      party.inFlight++;
      return;
    }
    const { promise, resolve } = deferred();
    party.waiting.add(resolve);
    return budget.race(promise, () => {
      if (!party.waiting.delete(resolve)) this.release(caller);
      else if (party.inFlight + party.waiting.size === 0) this.parties.delete(caller);
    });
  }

  release(caller: unknown): void {
    const party = this.parties.get(caller) as Party;
    // Put last, so that callers who hold as many take turns.
    this.parties.delete(caller);
    if (--party.inFlight + party.waiting.size > 0) this.parties.set(caller, party);
    let next: Party | undefined;
    for (const other of this.parties.values()) {
      if (other.waiting.size > 0 && other.inFlight < (next?.inFlight ?? Number.POSITIVE_INFINITY)) next = other;
    }
    const [resume] = next?.waiting ?? [];
    if (!next || !resume) {
      if (--this.inFlight === 0) this.onIdle?.();
      return;
    }
    next.waiting.delete(resume);
    next.inFlight++;
    resume();
  }
}

const bySource = new WeakMap<Source, Slots>();

export function slotsOf(source: Source): Slots {
  const slots = bySource.get(source) ?? new Slots();
  bySource.set(source, slots);
  return slots;
}

/** Settles once the source has no call in flight. */
export function callsEnded(source: Source): Promise<void> {
  const slots = slotsOf(source);
  return new Promise((resolve) => {
    if (slots.inFlight === 0) resolve();
    else slots.onIdle = resolve;
  });
}
