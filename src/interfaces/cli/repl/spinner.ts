import { now } from "../../../bash/runtime/scheduler.js";
import { displayWidth } from "../../../bash/text/display-width.js";
import { oneLine } from "../../../bash/text/prose.js";
import type { Progress } from "../../../tools/protocol/source.js";
import { canRedraw, printable, screen, styled } from "./terminal.js";

const frames = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const frameMs = 100;
const quietMs = 300;
const barWidth = 20;

/** One line that shows that a slow script is running, and how far a tool says it has come. */
export class Spinner {
  private started = now();
  private readonly timer = setInterval(() => this.draw(), frameMs);
  private detail = "";
  private isPaused = false;
  private isDrawn = false;

  /** Without the time spent waiting for the person. */
  get elapsedMs(): number {
    return now() - this.started;
  }

  report({ progress, total = 0, message }: Progress, tool: string): void {
    const share = Math.min(1, Math.max(0, progress / total));
    const bar = "█".repeat(Math.round(share * barWidth)).padEnd(barWidth, "░");
    const amount = total > 0 ? `${bar} ${Math.floor(share * 100)}%` : progress;
    this.detail = printable(oneLine(`${amount} ${tool} ${message ?? ""}`));
  }

  async pausedFor<T>(ask: () => Promise<T>): Promise<T> {
    const pausedAt = now();
    this.isPaused = true;
    this.erase();
    try {
      return await ask();
    } finally {
      this.isPaused = false;
      this.started += now() - pausedAt;
    }
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private draw(): void {
    const { elapsedMs } = this;
    if (!canRedraw || this.isPaused || elapsedMs < quietMs) return;
    const frame = frames[Math.floor(elapsedMs / frameMs) % frames.length];
    const line = `${frame} ${(elapsedMs / 1000).toFixed(1)} s  ${this.detail || "Ctrl-C stops it"}`;
    screen.write(`\r${styled("dim", withinRow(line))}\x1b[K`);
    this.isDrawn = true;
  }

  private erase(): void {
    if (this.isDrawn) screen.write("\r\x1b[K");
    this.isDrawn = false;
  }
}

/** A line that wrapped could not be erased. */
function withinRow(line: string): string {
  let room = screen.columns || 80;
  let kept = "";
  for (const char of line) {
    room -= displayWidth(char);
    if (room < 1) break;
    kept += char;
  }
  return kept;
}
