import { closeSync, createReadStream, openSync } from "node:fs";
import type { Callbacks } from "../../tools/policy/control.js";
import type { Tell, UserProcess } from "./cli-shell.js";
import type { Asking } from "./repl/questions.js";

const maxFileBytes = 256 * 1024 * 1024;

/** The console, whatever stdin and stderr are. */
const terminalPaths =
  process.platform === "win32"
    ? { input: "\\\\.\\CONIN$", output: "\\\\.\\CONOUT$" }
    : { input: "/dev/tty", output: "/dev/tty" };

export const tellOnStderr: Tell = (line) => void process.stderr.write(`${line}\n`);
export const warnOnStderr = (message: string): void => tellOnStderr(`mcpsh: ${message}`);

/** Prints a subcommand's last output, and gives the exit code for success. */
export function print(text: string): 0 {
  process.stdout.write(text);
  return 0;
}

export function thisProcess(): UserProcess {
  return { stdout: process.stdout, stderr: process.stderr, readStdin, readFile, ...askingOnTerminal() };
}

/** Nothing, if the process has no terminal. */
export function askingOnTerminal(): Callbacks {
  try {
    closeSync(openSync(terminalPaths.input, "r+"));
  } catch {
    return {};
  }
  const asking = async (): Promise<Asking> => (await import("./tty.js")).askingOnTty(terminalPaths);
  return {
    onApproval: async (call, context) => (await asking()).onApproval(call, context),
    onQuestion: async (question, context) => (await asking()).onQuestion(question, context),
  };
}

/** Settles with the exit code of the first signal that would end the process. */
export function nextEndingSignal(): Promise<number> {
  return new Promise((resolve) => {
    for (const [name, number] of Object.entries({ SIGHUP: 1, SIGINT: 2, SIGTERM: 15 })) {
      process.on(name, () => resolve(128 + number));
    }
  });
}

/** It pauses between pieces, so that the answer to a question on the terminal is not taken for input. */
function readStdin(): Promise<Buffer | undefined> {
  const { stdin } = process;
  return new Promise((resolve, reject) => {
    if (stdin.readableEnded) return resolve(undefined);
    const take = (piece?: Buffer): void => {
      stdin.pause().off("data", take).off("end", take).off("error", reject);
      resolve(piece);
    };
    stdin.on("data", take).on("end", take).on("error", reject).resume();
  });
}

/** As a stream, since the path may be a pipe, as with `<(command)`. */
async function readFile(path: string): Promise<Buffer | undefined> {
  const pieces: Buffer[] = [];
  try {
    for await (const piece of createReadStream(path, { end: maxFileBytes })) pieces.push(piece);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    throw new Error(`cannot read ${path} (${code}). The tool was not called.`);
  }
  const bytes = Buffer.concat(pieces);
  if (bytes.length > maxFileBytes) throw new Error(`${path} has over 256 MiB. The tool was not called.`);
  return bytes;
}
