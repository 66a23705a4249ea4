interface CallerQueue<T> {
  /** How much the caller has been charged, counted on the same scale as `clock`. */
  served: number;
  readonly items: T[];
}

/** A queue that serves the caller who has been charged least, however many items another has waiting. */
export class FairQueue<T> {
  size = 0;
  private readonly queues = new Map<unknown, CallerQueue<T>>();
  /** Roughly what the waiting callers have been charged. A new caller starts from here. */
  private clock = 0;
  private busyCallers = 1;
  private readonly headStart: number;

  /** A new or returning caller starts `headStart` ahead of the busy ones. */
  constructor(headStart = 0) {
    this.headStart = headStart;
  }

  /** `first` puts the item before the caller's others. */
  add(caller: unknown, item: T, first = false): void {
    const { items } = this.queueOf(caller);
    if (first) items.unshift(item);
    else items.push(item);
    this.size++;
  }

  remove(caller: unknown, item: T): void {
    const items = this.queues.get(caller)?.items ?? [];
    const index = items.indexOf(item);
    if (index >= 0) this.size -= items.splice(index, 1).length;
    this.forgetIfIdle();
  }

  /** Removes the next item, passing over those that are not ready. Follow it with `charge`. */
  take(isReady: (item: T) => boolean = () => true): T | undefined {
    let best: CallerQueue<T> | undefined;
    let bestIndex = 0;
    this.busyCallers = 1;
    for (const [caller, queue] of this.queues) {
      if (queue.items.length > 0) this.busyCallers++;
      else if (queue.served <= this.clock - this.headStart) this.queues.delete(caller);
      const index = best && best.served <= queue.served ? -1 : queue.items.findIndex(isReady);
      if (index < 0) continue;
      best = queue;
      bestIndex = index;
    }
    if (!best) return undefined;
    this.size--;
    this.clock = Math.max(this.clock, best.served);
    return best.items.splice(bestIndex, 1)[0];
  }

  charge(caller: unknown, cost: number): void {
    this.queueOf(caller).served += cost;
    // The clock also advances with each charge, or a stream of new callers could starve the waiting ones.
    this.clock += cost / (2 * this.busyCallers);
    this.forgetIfIdle();
  }

  /** A caller may be a session object, which the map would keep from being collected. */
  private forgetIfIdle(): void {
    if (this.size === 0) this.queues.clear();
  }

  private queueOf(caller: unknown): CallerQueue<T> {
    const queue = this.queues.get(caller) ?? { served: this.clock - this.headStart, items: [] };
    this.queues.set(caller, queue);
    return queue;
  }
}
