import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { startProcess } from "../execution/child-shell.js";
import { runText } from "../execution/run-text.js";
import { runChild } from "../execution/subshell.js";
import { scriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { deriveFrom } from "../taint/tracker.js";
import { Positional } from "../variables/positional.js";
import { defineBuiltin } from "./define.js";
import { applySettings } from "./settings.js";

/** Flags about start-up files, which this shell never reads. */
const ignoredFlags = new Set(["--norc", "--noprofile", "--login"]);

function readScript(io: Context, path: string): Maybe<string> {
  if (path !== "-" && !path.startsWith("/dev/") && !io.fs.find(path, io.cwd)) {
    throw new ShellError(new FileError("ENOENT", path).message, { exitCode: 127 });
  }
  return after(io.readAll(path), scriptText);
}

function runShell(child: ShellProcess, name: string, args: readonly string[], io: Context): Maybe<number> {
  const firstOwn = args.findIndex((arg) => !ignoredFlags.has(arg));
  const { operands, seen } = applySettings(child, firstOwn < 0 ? [] : args.slice(firstOwn), "csl");
  const [first, ...rest] = operands[0] === "--" || operands[0] === "-" ? operands.slice(1) : operands;
  if (operands[0]?.startsWith("--") && operands[0] !== "--") throw new UsageError(`unsupported option ${operands[0]}`);
  const run = (text: Maybe<string>, scriptName: string, positional: string[]): Maybe<number> => {
    child.scriptName = scriptName;
    child.positional = new Positional(positional);
    return after(text, (script) => {
      deriveFrom(child, io.process.taints);
      return runText(child, script);
    });
  };
  if (seen.includes("c")) {
    if (first === undefined) throw new UsageError("option -c needs a script");
    return run(first, rest[0] ?? name, rest.slice(1));
  }
  if (first === undefined) return run(readScript(io, "-"), name, []);
  child.isMain = false;
  return seen.includes("s")
    ? run(readScript(io, "-"), name, [first, ...rest])
    : run(readScript(io, first), first, rest);
}

function shell(name: string): Command {
  return defineBuiltin({
    name,
    summary: "Run a script in a new shell, which sees only exported variables and functions",
    operands: "[-eux] [-o NAME] -c SCRIPT [NAME [ARG]...] | FILE [ARG]...",
    longArguments: true,
    run: (sh, { operands, io }) => runChild(startProcess(sh), (child) => runShell(child, name, operands, io)),
  });
}

/** An executable virtual file. Its `#!` line names the command that runs it. */
export function scriptFileCommand(path: string): Command {
  return {
    name: path,
    summary: "A script",
    help: () => `${path} is a script\n`,
    run(args, io) {
      const [, line = "bash"] =
        /^\uFEFF?#![ \t]*(?:\S*\/env[ \t]+(?:-S[ \t]+)?)?(.+)/.exec(io.fs.readFile(path, io.cwd)) ?? [];
      const [program = "", ...flags] = line.trim().split(/[ \t]+/);
      return io.process.spawn([program.replace(/.*\//, ""), ...flags, path, ...args]);
    },
  };
}

export const shellBuiltins: Command[] = [shell("bash"), shell("sh")];
