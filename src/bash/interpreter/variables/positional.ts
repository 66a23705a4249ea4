/** `$1`, `$2` and the rest. It never changes, so subshells share it, and `shift` copies nothing. */
export class Positional {
  private readonly words: readonly string[];
  private readonly start: number;

  constructor(words: readonly string[] = [], start = 0) {
    this.words = words;
    this.start = start;
  }

  get length(): number {
    return this.words.length - this.start;
  }

  /** Positions count from 1. */
  get(position: number): string | undefined {
    return position > 0 ? this.words[this.start + position - 1] : undefined;
  }

  all(): readonly string[] {
    return this.start === 0 ? this.words : this.words.slice(this.start);
  }

  shifted(count: number): Positional {
    return new Positional(this.words, this.start + count);
  }
}
