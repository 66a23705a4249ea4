const longestWaitMs = 30_000;

/** The first failure is retried at once, and later ones after 0.25 s, 0.5 s and so on up to 30 s. */
export class BackOff {
  private failures = 0;
  private retryAt = 0;

  get waitMs(): number {
    return this.retryAt - Date.now();
  }

  failed(): void {
    this.retryAt = Date.now() + (this.failures === 0 ? 0 : Math.min(125 * 2 ** this.failures, longestWaitMs));
    this.failures++;
  }

  succeeded(): void {
    this.failures = 0;
  }
}
