import type { Context } from "../../command/context.js";
import { commandLine } from "../../io/long-quoting.js";
import { type Input, textInput } from "../../io/streams.js";

interface RunnerSettings {
  slots: number;
  verbose: boolean;
  /** Without one, each child gets an empty input. */
  stdin: Input | undefined;
}

/** Runs command lines, some at once, and works out the exit code of xargs. */
export class XargsRunner {
  status = 0;
  /** No more commands may start. */
  isHalted = false;
  private readonly io: Context;
  private readonly settings: RunnerSettings;
  private running = 0;
  private failure: { error: unknown } | undefined;
  private wake: (() => void) | undefined;

  constructor(io: Context, settings: RunnerSettings) {
    this.io = io;
    this.settings = settings;
  }

  /** Starts a command, then waits until there is room for another. With `items`, only their taints pass to it. */
  async start(argv: string[], items?: readonly string[]): Promise<void> {
    if (this.isHalted) return;
    if (this.settings.verbose) await this.io.printError(`${await commandLine(argv, this.io.budget)}\n`);
    void this.run(argv, items);
    await this.waitForFewerThan(this.settings.slots);
    await this.io.budget.tick();
  }

  /** Waits for every command. */
  async finish(): Promise<void> {
    await this.waitForFewerThan(1);
    if (this.failure) throw this.failure.error;
  }

  private async waitForFewerThan(count: number): Promise<void> {
    while (this.running >= count) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }

  private async run(argv: string[], items: readonly string[] | undefined): Promise<void> {
    this.running++;
    // Each parallel command gets its own budget, or their waits for threads would look like one pipeline's deadlock.
    const budget = this.settings.slots > 1 ? this.io.budget.child() : undefined;
    try {
      const status = await this.io.process.spawn(argv, {
        stdin: this.settings.stdin ?? textInput(""),
        items,
        ...(budget && { budget }),
      });
      if (status !== 0) await this.fail(argv[0] as string, status);
    } catch (error) {
      this.failure ??= { error };
      this.isHalted = true;
    }
    budget?.close();
    this.running--;
    this.wake?.();
  }

  private async fail(name: string, status: number): Promise<void> {
    if (this.isHalted) return;
    const couldNotStart = (status === 126 || status === 127) && !(await this.io.process.locate(name));
    this.status = couldNotStart ? status : status === 255 ? 124 : 123;
    this.isHalted ||= this.status !== 123;
    if (status === 255) await this.io.warn(`${name}: exited with status 255; aborting`);
  }
}
