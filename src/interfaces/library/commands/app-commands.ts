import type { Command } from "../../../bash/command/command.js";
import type { Context } from "../../../bash/command/context.js";
import { directoryName } from "../../../bash/fs/paths.js";
import { messageOf, ShellError, Stop } from "../../../bash/runtime/errors.js";
import { isObject } from "../../../bash/text/json.js";
import { clip } from "../../../bash/text/prose.js";
import { appCommandHelp } from "../../../tools/discovery/app-commands.js";
import type { Caller } from "../../../tools/policy/control.js";
import type { Files } from "../../../tools/protocol/files.js";
import { bytesOf } from "../../storage/bytes.js";
import { contentOf, filesOf } from "../files.js";
import type { AppCommand, CommandInput } from "../types.js";

/** An app's own utility as the interpreter runs it. */
export function asCommand(command: AppCommand, caller: Caller | undefined): Command {
  const help = (): string => appCommandHelp(command);
  const run = async (args: readonly string[], io: Context): Promise<number> => {
    const { budget } = io;
    const env = Object.fromEntries(io.process.environment());
    const given = { args: [...args], stdin: inputOf(io), files: filesIn(io), env, caller, signal: budget.signal };
    try {
      return await print(await budget.race(Promise.resolve(command.run(given))), io);
    } catch (error) {
      budget.throwIfStopped();
      if (error instanceof Stop) throw error;
      const failure = error instanceof ShellError ? error : new ShellError(clip(messageOf(error), 2000) || "it failed");
      // As after a tool's error, what the script makes of the missing output must not feed a write.
      io.process.fail(`${command.name} (${clip(failure.message, 60)})`, failure.report(command.name));
      throw failure;
    }
  };
  return {
    name: command.name,
    summary: command.summary,
    help,
    run: async (args, io) => (args[0] === "--help" ? print(help(), io) : run(args, io)),
  };
}

function inputOf(io: Context): CommandInput {
  const bytes = async (): Promise<Buffer> => bytesOf(await io.readAll("-"));
  return {
    bytes,
    text: async () => (await io.readAll("-")).toWellFormed(),
    async *[Symbol.asyncIterator]() {
      for await (const block of io.blocks(io.stdin)) yield block.toWellFormed();
    },
  };
}

/** Reads and writes go through the command's context, which carries taints and the budget. */
function filesIn(io: Context): Files {
  const read = async (path: string): Promise<string> => io.readAll(path === "-" ? "./-" : path);
  return {
    ...filesOf(io.fs, io.cwd, io.budget),
    readBytes: async (path) => bytesOf(await read(path)),
    readText: async (path) => (await read(path)).toWellFormed(),
    async write(path, content) {
      const text = await contentOf(content);
      io.budget.throwIfStopped();
      io.fs.makeDirectories(directoryName(path), io.cwd);
      io.writeFile(path, text);
    },
  };
}

const isData = (value: unknown): value is string | Uint8Array =>
  typeof value === "string" || value instanceof Uint8Array;

async function print(result: unknown, io: Context): Promise<number> {
  const write = async (data: unknown): Promise<void> => {
    if (!isData(data)) throw badResult();
    io.budget.checkSize(data.length);
    await io.print(await contentOf(data));
  };
  if (result === undefined || isData(result)) await write(result ?? "");
  else if (isObject(result) && Symbol.asyncIterator in result) {
    const pieces = (result as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    const next = (): Promise<IteratorResult<unknown>> => io.budget.race(pieces.next());
    try {
      for (let piece = await next(); !piece.done; piece = await next()) await write(piece.value);
    } finally {
      // Not awaited: a generator that is stuck would hold up the end of the run.
      pieces.return?.().catch(() => {});
    }
  } else {
    if (!isObject(result)) throw badResult();
    const { stdout = "", stderr = "", exitCode = 0, ...others } = result;
    const isCode = typeof exitCode === "number" && exitCode === (exitCode & 0xff);
    if (!isCode || !isData(stderr) || Object.keys(others).length > 0) throw badResult();
    await write(stdout);
    await io.printError(await contentOf(stderr));
    return exitCode;
  }
  return 0;
}

function badResult(): ShellError {
  return new ShellError("it ran, but its code must give text, bytes, or { stdout, stderr, exitCode } with 0 to 255");
}
