interface CallerQueue<T> {
  /** How much the caller has been charged, counted on the same scale as `clock`. */
  served: number;
  readonly items: T[];
}

const fewCallers = 16;

/** A queue that serves the caller who has been charged least, however many items another has waiting. */
export class FairQueue<T> {
  size = 0;
  private readonly queues = new Map<unknown, CallerQueue<T>>();
  /** The queues that have items, the least charged first. */
  private readonly waiting: CallerQueue<T>[] = [];
  private forgetAt = fewCallers;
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
    const queue = this.queueOf(caller);
    if (queue.items.length === 0) this.enter(queue);
    if (first) queue.items.unshift(item);
    else queue.items.push(item);
    this.size++;
  }

  remove(caller: unknown, item: T): void {
    const queue = this.queues.get(caller);
    const index = queue?.items.indexOf(item) ?? -1;
    if (queue && index >= 0) this.removeAt(queue, index);
    this.forgetIdle();
  }

  /** Removes the next item, passing over those that are not ready. Follow it with `charge`. */
  take(isReady: (item: T) => boolean = () => true): T | undefined {
    this.busyCallers = this.waiting.length + 1;
    for (const queue of this.waiting) {
      const index = queue.items.findIndex(isReady);
      if (index < 0) continue;
      this.clock = Math.max(this.clock, queue.served);
      return this.removeAt(queue, index);
    }
    return undefined;
  }

  charge(caller: unknown, cost: number): void {
    const queue = this.queueOf(caller);
    queue.served += cost;
    if (queue.items.length > 0) {
      this.leave(queue);
      this.enter(queue);
    }
    // The clock also advances with each charge, or a stream of new callers could starve the waiting ones.
    this.clock += cost / (2 * this.busyCallers);
    this.forgetIdle();
  }

  private removeAt(queue: CallerQueue<T>, index: number): T | undefined {
    if (queue.items.length === 1) this.leave(queue);
    this.size--;
    return queue.items.splice(index, 1)[0];
  }

  private enter(queue: CallerQueue<T>): void {
    this.waiting.splice(this.waiting.findLastIndex(({ served }) => served <= queue.served) + 1, 0, queue);
  }

  private leave(queue: CallerQueue<T>): void {
    this.waiting.splice(this.waiting.indexOf(queue), 1);
  }

  /** A caller may be a session object, which the map would keep from being collected. */
  private forgetIdle(): void {
    if (this.size === 0) this.queues.clear();
    else if (this.queues.size < this.forgetAt) return;
    for (const [caller, { items, served }] of this.queues)
      if (items.length === 0 && served <= this.start) this.queues.delete(caller);
    this.forgetAt = 2 * this.queues.size + fewCallers;
  }

  /** What a new caller counts as having been charged. Being idle earns no more than that. */
  private get start(): number {
    return this.clock - this.headStart;
  }

  private queueOf(caller: unknown): CallerQueue<T> {
    const queue = this.queues.get(caller) ?? { served: this.start, items: [] };
    if (queue.items.length === 0) queue.served = Math.max(queue.served, this.start);
    this.queues.set(caller, queue);
    return queue;
  }
}
