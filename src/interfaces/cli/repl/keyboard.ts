import { emitKeypressEvents, type Key } from "node:readline";
import { canRedraw, screen } from "./terminal.js";

/** A key, or a whole paste under the name `paste`. */
export interface Keystroke extends Key {
  text: string | undefined;
}

/** Holds the terminal in raw mode, so that Ctrl-C reaches no server, and keeps what is typed while a command runs. */
export class Keyboard {
  private strokes: Keystroke[] = [];
  private pasted: string | undefined;
  private interrupt = new AbortController();
  private wake = (): void => {};
  private hasEnded = false;

  constructor() {
    const end = (): void => {
      this.hasEnded = true;
      this.wake();
    };
    emitKeypressEvents(process.stdin);
    process.stdin.on("keypress", (text, key) => this.receive({ ...key, text }));
    process.stdin.on("end", end).on("error", end);
    holdTerminal(true);
    process.once("exit", () => holdTerminal(false));
  }

  /** A signal that the next Ctrl-C aborts. */
  get interruption(): AbortSignal {
    return this.interrupt.signal;
  }

  /** Gives nothing at the end of input, or if the signal aborts. */
  async next(signal: AbortSignal): Promise<Keystroke | undefined> {
    const wake = (): void => this.wake();
    signal.addEventListener("abort", wake);
    while (this.strokes.length === 0 && !this.hasEnded && !signal.aborted) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    signal.removeEventListener("abort", wake);
    return signal.aborted ? undefined : this.strokes.shift();
  }

  /** Runs `read` without the keys typed ahead, which cannot be the answer to a question that was not yet shown. */
  async withoutTypeAhead<T>(read: () => Promise<T>): Promise<T> {
    const { interruption } = this;
    const earlier = this.strokes.splice(0);
    const answer = await read();
    if (!interruption.aborted) this.strokes = earlier.concat(this.strokes);
    return answer;
  }

  private receive(stroke: Keystroke): void {
    const { name, ctrl, sequence = "" } = stroke;
    if (ctrl && name === "c") this.cancel();
    else if (name === "paste-start") this.pasted = "";
    else if (name === "paste-end") {
      this.strokes.push({ name: "paste", text: this.pasted });
      this.pasted = undefined;
    } else if (this.pasted !== undefined) this.pasted += sequence;
    else if (ctrl && name === "z" && process.platform !== "win32") this.suspend();
    else this.strokes.push(stroke);
    this.wake();
  }

  private cancel(): void {
    this.strokes = [];
    this.pasted = undefined;
    this.interrupt.abort();
    this.interrupt = new AbortController();
  }

  private suspend(): void {
    holdTerminal(false);
    // The whole process group, as the terminal would: `npm start` must stop too.
    process.kill(0, "SIGTSTP");
    holdTerminal(true);
    this.strokes.push({ name: "resume", text: "" });
  }
}

function holdTerminal(isHeld: boolean): void {
  process.stdin.setRawMode(isHeld);
  // Bracketed paste: the terminal marks where pasted text starts and ends.
  if (canRedraw) screen.write(isHeld ? "\x1b[?2004h" : "\x1b[?2004l");
}
