import { now } from "../../runtime/scheduler.js";

/** The figures of `--stats` and `--json`, for one file or for all. */
export class Statistics {
  /** Named as in the JSON. */
  readonly counts = {
    searches: 0,
    searches_with_match: 0,
    bytes_searched: 0,
    bytes_printed: 0,
    matched_lines: 0,
    matches: 0,
  };
  private readonly start = now();

  add({ counts }: Statistics): void {
    for (const [key, count] of Object.entries(counts)) this.counts[key as keyof typeof counts] += count;
  }

  get elapsed(): { secs: number; nanos: number; human: string } {
    const seconds = (now() - this.start) / 1000;
    return { secs: Math.floor(seconds), nanos: Math.floor((seconds % 1) * 1e9), human: `${seconds.toFixed(6)}s` };
  }

  toJSON(): object {
    return { elapsed: this.elapsed, ...this.counts };
  }

  toString(): string {
    const { counts } = this;
    return `
${counts.matches} matches
${counts.matched_lines} matched lines
${counts.searches_with_match} files contained matches
${counts.searches} files searched
${counts.bytes_printed} bytes printed
${counts.bytes_searched} bytes searched
${this.elapsed.human.slice(0, -1)} seconds total
`;
  }
}
