import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { UsageError } from "../runtime/errors.js";
import { parseDuration } from "./shared/duration.js";
import { quoted } from "./shared/operands.js";

const failureCode = 125;
const timedOutCode = 124;
const signals: Record<string, number> = { HUP: 1, INT: 2, QUIT: 3, ABRT: 6, KILL: 9, ALRM: 14, TERM: 15 };

export const timeout: Command = defineCommand({
  name: "timeout",
  longArguments: true,
  summary: "Run a command, and stop it after a time with exit code 124",
  operands: "SECONDS COMMAND [ARG]...",
  options: {
    signal: { short: "s", value: "SIGNAL", help: "KILL gives exit code 137" },
    preserveStatus: { help: "exit with 128 + the signal" },
    verbose: { short: "v", help: "report a timeout" },
    killAfter: { short: "k", value: "SECONDS" },
    foreground: {},
  },
  optionsFirst: true,
  usageExitCode: failureCode,
  async run({ options, operands: [duration, ...argv], io }) {
    if (duration === undefined || argv[0] === undefined) {
      throw new UsageError("missing operand", { exitCode: failureCode, hint: "Try: timeout 5 COMMAND" });
    }
    const [name, number] = parseSignal(options.signal ?? "TERM");
    const budget = io.budget.child(parseDuration(duration, failureCode) || undefined);
    const status = await io.process.spawn(argv, { budget }).finally(() => budget.close());
    io.budget.throwIfStopped();
    if (budget.stopped?.kind !== "timeout") return status;
    if (options.verbose) await io.warn(`sending signal ${name} to command ${quoted(argv[0])}`);
    return options.preserveStatus || name === "KILL" ? 128 + number : timedOutCode;
  },
});

function parseSignal(text: string): [name: string, number: number] {
  const wanted = text.toUpperCase().replace(/^SIG/, "");
  const signal = Object.entries(signals).find(([name, number]) => name === wanted || String(number) === wanted);
  if (signal) return signal;
  const hint = `Nothing was run. Use one of: ${Object.keys(signals).join(", ")}.`;
  throw new UsageError(`unsupported signal ${quoted(text)}`, { exitCode: failureCode, hint });
}
