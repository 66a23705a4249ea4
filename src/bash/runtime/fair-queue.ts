interface Lane<T> {
  /** What the caller has had, on the queue's clock. */
  served: number;
  readonly items: T[];
}

/** A queue in which the caller who has had the least goes next, however many items another has waiting. */
export class FairQueue<T> {
  size = 0;
  private readonly lanes = new Map<unknown, Lane<T>>();
  /** About what the callers who have been waiting have had. */
  private clock = 0;
  private busyLanes = 1;
  private readonly headStart: number;

  /** A caller who has been away may have `headStart` before those who have been busy. */
  constructor(headStart = 0) {
    this.headStart = headStart;
  }

  /** `first` puts the item before the caller's others. */
  add(caller: unknown, item: T, first = false): void {
    const { items } = this.laneOf(caller);
    if (first) items.unshift(item);
    else items.push(item);
    this.size++;
  }

  remove(caller: unknown, item: T): void {
    const items = this.lanes.get(caller)?.items ?? [];
    const index = items.indexOf(item);
    if (index >= 0) this.size -= items.splice(index, 1).length;
    this.forgetIfIdle();
  }

  /** Removes the next item, passing over those that are not ready. Follow it with `charge`. */
  take(isReady: (item: T) => boolean = () => true): T | undefined {
    let best: Lane<T> | undefined;
    let bestIndex = 0;
    this.busyLanes = 1;
    for (const [caller, lane] of this.lanes) {
      if (lane.items.length > 0) this.busyLanes++;
      else if (lane.served <= this.clock - this.headStart) this.lanes.delete(caller);
      const index = best && best.served <= lane.served ? -1 : lane.items.findIndex(isReady);
      if (index < 0) continue;
      best = lane;
      bestIndex = index;
    }
    if (!best) return undefined;
    this.size--;
    this.clock = Math.max(this.clock, best.served);
    return best.items.splice(bestIndex, 1)[0];
  }

  charge(caller: unknown, cost: number): void {
    this.laneOf(caller).served += cost;
    // It also creeps on, or a stream of newcomers could keep the others waiting for ever.
    this.clock += cost / (2 * this.busyLanes);
    this.forgetIfIdle();
  }

  /** A caller may be a session, which must not be kept alive from here. */
  private forgetIfIdle(): void {
    if (this.size === 0) this.lanes.clear();
  }

  private laneOf(caller: unknown): Lane<T> {
    const lane = this.lanes.get(caller) ?? { served: this.clock - this.headStart, items: [] };
    this.lanes.set(caller, lane);
    return lane;
  }
}
