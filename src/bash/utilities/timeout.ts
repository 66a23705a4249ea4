import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { signalName, signals } from "../runtime/signals.js";
import { parseDuration } from "./shared/duration.js";
import { quoted } from "./shared/operands.js";

const timedOutCode = 124;
const endingSignals = ["HUP", "INT", "QUIT", "ABRT", "KILL", "ALRM", "TERM"];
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
  errorExitCode: 125,
  async run({ options, operands: [duration, ...argv], io }) {
    if (duration === undefined || argv[0] === undefined) {
      throw new ShellError("missing operand", { hint: "Try: timeout 5 COMMAND" });
    }
    const { signal = "TERM" } = options;
    const name = signalName(signal);
    if (!name || !endingSignals.includes(name)) {
      throw new ShellError(`unsupported signal ${quoted(signal)}`, {
        hint: `Nothing was run. Use one of: ${endingSignals.join(", ")}.`,
      });
    }
    const budget = io.budget.child(parseDuration(duration) || undefined);
    const status = await io.process.spawn(argv, { budget }).finally(() => budget.close());
    io.budget.throwIfStopped();
    if (budget.stopped?.kind !== "timeout") return status;
    if (options.verbose) await io.warn(`sending signal ${name} to command ${quoted(argv[0])}`);
    return options.preserveStatus || name === "KILL" ? 128 + signals.indexOf(name) : timedOutCode;
  },
});
