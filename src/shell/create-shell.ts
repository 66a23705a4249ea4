import { posix } from "node:path";
import { FileSystem } from "../fs/file-system.js";
import { home } from "../fs/paths.js";
import { Interpreter } from "../interpreter/interpreter.js";
import type { CommandProvider } from "../interpreter/provider.js";
import { Budget } from "../io/budget.js";
import { defaultLimits, type Limits } from "../io/limits.js";
import { Collector, textInput } from "../io/streams.js";

export interface ShellOptions {
  timeoutMs?: number;
  limits?: Partial<Limits>;
  files?: Record<string, string>;
}

export interface RunResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  timedOut: boolean;
}

export interface Shell {
  run(script: string, options?: { stdin?: string }): Promise<RunResult>;
  close(): Promise<void>;
}

const commands: CommandProvider = { find: () => undefined, hintForMissing: () => "Run help to list the commands." };

export async function createShell(options: ShellOptions = {}): Promise<Shell> {
  const limits = { ...defaultLimits, ...options.limits };
  const fs = new FileSystem(limits);
  for (const [path, content] of Object.entries(options.files ?? {})) {
    fs.makeDirectories(posix.dirname(path), home);
    fs.writeFile(path, content, home);
  }
  const interpreter = new Interpreter(fs);
  return {
    async run(script, { stdin = "" } = {}) {
      const budget = new Budget(options.timeoutMs ?? 60_000, limits);
      const [stdout, stderr] = [new Collector(), new Collector()];
      const exitCode = await interpreter.run(script, { budget, stdin: textInput(stdin), stdout, stderr, commands });
      budget.close();
      return {
        stdout: stdout.text.toWellFormed(),
        stderr: stderr.text.toWellFormed() + (budget.stopped?.message ?? ""),
        exitCode,
        timedOut: budget.stopped?.kind === "timeout",
      };
    },
    async close() {},
  };
}
