/** Calls back when no work has been under way for a time. */
export class IdleTimer {
  private readonly idleMs: number;
  private readonly onIdle: () => void;
  private timer: NodeJS.Timeout | undefined;
  private busy = 0;

  constructor(idleMs: number, onIdle: () => void) {
    this.idleMs = idleMs;
    this.onIdle = onIdle;
  }

  async during<T>(work: Promise<T>): Promise<T> {
    this.busy++;
    clearTimeout(this.timer);
    try {
      return await work;
    } finally {
      if (--this.busy === 0) this.timer = setTimeout(this.onIdle, this.idleMs).unref();
    }
  }
}
