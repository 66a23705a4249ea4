import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import packageJson from "../../../package.json" with { type: "json" };
import type { OutputStream, ScriptRequest, ShellWork, Tell } from "./cli-shell.js";
import { type ShellChoice, sessionOf, shellFlags, usage } from "./flags.js";
import { print, tellOnStderr, thisProcess } from "./this-process.js";

/** mcpsh without a subcommand. As in bash, the first operand is the script's name and the rest are its arguments. */
export async function run(flags: string[], operands: string[]): Promise<number> {
  const { values } = parseArgs({ args: flags, options: shellFlags });
  const { help, version, command, "no-cap": isWhole, ...choice } = values;
  if (help || version) return print(help ? usage : `${packageJson.version}\n`);
  const [scriptName, ...args] = operands;
  if (command !== undefined || scriptName !== undefined) {
    return invoke(choice, { script: command ?? (await readScript(scriptName)), args, scriptName });
  }
  if (process.stdin.isTTY) {
    const { work, tell } = (await import("./repl/repl.js")).repl(!isWhole);
    return withShell(choice, work, tell);
  }
  const [script, { runPiped }] = await Promise.all([readScript(), import("./repl/piped.js")]);
  return withShell(choice, (shell) => runPiped(shell, script, !isWhole), tellOnStderr);
}

/** Runs one script with the streams of this process. */
export async function invoke(choice: ShellChoice, invocation: ScriptRequest): Promise<number> {
  let notFound: string | undefined;
  const stderr: OutputStream = {
    get errored() {
      return process.stderr.errored;
    },
    write(data, onWritten) {
      if (!choice.mount && String(data).includes("No such file")) notFound = String(data);
      return process.stderr.write(data, onWritten);
    },
  };
  const work: ShellWork = (shell) =>
    shell.execute({ ...invocation, isCapped: choice.cap }, { ...thisProcess(), stderr });
  const exitCode = await withShell(choice, work, tellOnStderr, true);
  if (notFound) process.stderr.write(await (await import("./host-file-hints.js")).hostFileHint(notFound));
  return exitCode;
}

/** A run in a resident session loads none of the engine. */
async function withShell(choice: ShellChoice, work: ShellWork, tell: Tell, isOneScript = false): Promise<number> {
  const name = sessionOf(choice);
  if (name) return (await import("./sessions/remote.js")).withRemoteShell(name, choice, work, tell);
  return (await import("./local.js")).withLocalShell(choice, work, tell, isOneScript);
}

async function readScript(path = "-"): Promise<string> {
  const bytes = path === "-" ? await (await import("node:stream/consumers")).buffer(process.stdin) : readNamed(path);
  const [{ scriptText }, { fromBytes }] = await Promise.all([
    import("../../bash/interpreter/parse.js"),
    import("../../bash/text/text.js"),
  ]);
  return scriptText(fromBytes(bytes));
}

function readNamed(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${path} is neither a subcommand nor a script that can be read (${code}). See mcpsh --help.`);
  }
}
