import type { Command } from "../../command/command.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { preview } from "../../text/text.js";
import { evaluate } from "../arithmetic/evaluate.js";
import { runReturnable } from "../execution/functions.js";
import { invokeCommand } from "../execution/invoke.js";
import { runText } from "../execution/run-text.js";
import { nested } from "../execution/subshell.js";
import { scriptText } from "../parse.js";
import { readable, searchPath } from "../search-path.js";
import { defineBuiltin, wholeNumber } from "./define.js";

function constant(name: string, summary: string, status: number): Command {
  return { name, summary, help: () => `Usage: ${name}\n${summary}\n`, run: () => status };
}

function loopControl(kind: "break" | "continue", summary: string): Command {
  return defineBuiltin({
    name: kind,
    summary,
    operands: "[LEVELS]",
    run(sh, { operands: [count = "1", extra], io }) {
      const exitWith = (message: string, exitCode: number): never => {
        sh.flow = { kind: "exit" };
        throw new ShellError(message, { exitCode });
      };
      if (extra !== undefined) exitWith("too many arguments", 1);
      if (sh.loopDepth === 0) return after(io.warn("only meaningful in a loop"), () => 0);
      if (!/^[-+]?\d+$/.test(count)) exitWith(`${preview(count)}: numeric argument required`, 128);
      if (Number(count) < 1) {
        sh.flow = { kind: "break", levels: sh.loopDepth };
        throw new ShellError(`${count}: loop count out of range`);
      }
      sh.flow = { kind, levels: Math.min(Number(count), sh.loopDepth) };
      return 0;
    },
  });
}

function leaving(kind: "return" | "exit", summary: string): Command {
  return defineBuiltin({
    name: kind,
    summary,
    operands: "[STATUS]",
    run(sh, { operands }) {
      if (kind === "return" && !sh.call) {
        throw new UsageError("can only return from a function or sourced script", { hint: "Use exit." });
      }
      const [code = String(sh.status)] = withoutDashes(operands);
      sh.flow = { kind };
      if (!/^\s*[-+]?\d{1,19}\s*$/.test(code)) throw new UsageError(`${preview(code)}: numeric argument required`);
      const status = Number(BigInt.asUintN(8, BigInt(code.trim())));
      if (status !== 0) sh.tracker?.passOn(kind);
      return status;
    },
  });
}

function withoutDashes(operands: string[]): string[] {
  return operands[0] === "--" ? operands.slice(1) : operands;
}

function sourcing(name: string): Command {
  return defineBuiltin({
    name,
    summary: "Run a file's commands in this shell",
    operands: "FILE [ARG]...",
    longArguments: true,
    options: {},
    run(sh, { operands: [path, ...args], io }) {
      if (path === undefined) throw new UsageError("filename argument required");
      const run = (text: string): Maybe<number> =>
        runReturnable(sh, "source", () => runText(sh, scriptText(text)), args.length > 0 ? args : undefined);
      const onPath = path.includes("/") ? undefined : searchPath(sh, path, readable);
      return after(io.readAll(onPath ?? path), run);
    },
  });
}

export const controlBuiltins: Command[] = [
  constant(":", "Do nothing", 0),
  constant("true", "Succeed", 0),
  constant("false", "Fail", 1),
  loopControl("break", "Leave a loop"),
  loopControl("continue", "Go on with a loop's next round"),
  leaving("return", "Leave a function"),
  leaving("exit", "End the script"),
  sourcing("source"),
  sourcing("."),
  defineBuiltin({
    name: "eval",
    longArguments: true,
    summary: "Run the arguments as a script",
    operands: "[ARG]...",
    options: {},
    run: (sh, { operands }) => nested(sh, () => runText(sh, operands.join(" "))),
  }),
  defineBuiltin({
    name: "exec",
    longArguments: true,
    summary: "Keep redirections for the rest of the script, or run a command and exit",
    operands: "[COMMAND [ARG]...]",
    options: {},
    run(sh, { operands }) {
      if (operands.length === 0) return 0;
      sh.setTrap("EXIT", undefined);
      return after(invokeCommand(sh, operands), (status) => {
        sh.flow = { kind: "exit" };
        return status;
      });
    },
  }),
  defineBuiltin({
    name: "shift",
    summary: "Drop the first positional parameters",
    operands: "[COUNT]",
    run(sh, { operands: [count = "1"] }) {
      if (wholeNumber(count) > sh.positional.length) return 1;
      sh.positional = sh.positional.shifted(Number(count));
      return 0;
    },
  }),
  defineBuiltin({
    name: "let",
    summary: "Evaluate arithmetic",
    operands: "EXPRESSION...",
    run(sh, { operands }) {
      if (operands.length === 0) throw new ShellError("expression expected");
      const values = withoutDashes(operands).map((operand) => evaluate(sh, operand));
      return values.at(-1) ? 0 : 1;
    },
  }),
];
