import { createInterface } from "node:readline";

/** Reads lines from the terminal. Those typed or pasted ahead are kept. */
export class Prompter {
  private readonly lines = createInterface({ input: process.stdin, output: process.stdout });
  private readonly ahead: string[] = [];
  private interrupt = new AbortController();
  private wake: (() => void) | undefined;
  private isClosed = false;

  constructor() {
    this.lines.on("line", (line) => {
      this.ahead.push(line);
      this.wake?.();
    });
    this.lines.on("close", () => {
      this.isClosed = true;
      this.wake?.();
    });
    this.lines.on("SIGINT", () => {
      this.lines.write("", { ctrl: true, name: "e" });
      this.lines.write("", { ctrl: true, name: "u" });
      process.stdout.write("^C\n");
      this.ahead.length = 0;
      this.interrupt.abort();
    });
  }

  /** A signal that the next Ctrl-C aborts. */
  interruption(): AbortSignal {
    this.interrupt = new AbortController();
    return this.interrupt.signal;
  }

  /** Gives nothing at the end of input, or if the signal aborts. */
  async read(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    if (this.ahead.length === 0 && !this.isClosed && !signal.aborted) {
      this.lines.setPrompt(prompt);
      this.lines.prompt(true);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        signal.addEventListener("abort", () => resolve(), { once: true });
      });
      this.lines.setPrompt("");
    }
    return signal.aborted ? undefined : this.ahead.shift();
  }

  /** As `read`, but a line typed before the question was shown cannot answer it. */
  async ask(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    const earlier = this.ahead.splice(0);
    const answer = await this.read(prompt, signal);
    if (!this.interrupt.signal.aborted) this.ahead.unshift(...earlier);
    return answer;
  }
}
