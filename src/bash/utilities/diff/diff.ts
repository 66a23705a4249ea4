import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { FileError } from "../../fs/errors.js";
import type { DirectoryEntries, FsNode } from "../../fs/nodes.js";
import { descriptorAt } from "../../fs/open.js";
import { baseName, joinPath } from "../../fs/paths.js";
import { UsageError } from "../../runtime/errors.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { quoteIfNeeded } from "../../text/quote.js";
import { compareText } from "../../text/text.js";
import { strftime } from "../date/strftime.js";
import { anyGlob } from "../shared/files/globs.js";
import { compareTexts } from "./changes.js";
import { type DiffSettings, diffOptions, settingsOf } from "./settings.js";

const [same, different, trouble] = [0, 1, 2];
/** A NUL this near the start makes a file binary. */
const sniffLength = 4096;
const batchLength = 32 * 1024;

interface Side {
  path: string;
  type: FsNode["type"] | "stream" | "missing";
  mtime: number;
}

export const diff: Command = defineCommand({
  name: "diff",
  summary: "Compare two files or directories line by line",
  operands: "OLD NEW",
  options: diffOptions,
  notes: "Exits with 0 if they are the same, 1 if they differ, 2 on trouble.",
  errorExitCode: trouble,
  run({ args, options, operands, io }) {
    const [left, right, extra] = operands;
    if (left === undefined || right === undefined || extra !== undefined) {
      throw new UsageError(extra === undefined ? "missing operand" : `extra operand ${quoteIfNeeded(extra)}`, {
        hint: 'Give two files. For text: diff <(echo "$a") <(echo "$b")',
      });
    }
    const flags = args.filter((_, index) => index !== args.lastIndexOf(left) && index !== args.lastIndexOf(right));
    return new Differ(io, settingsOf(options), ["diff", ...flags].map(quoteIfNeeded).join(" ")).compare(left, right);
  },
});

class Differ {
  private readonly io: Context;
  private readonly settings: DiffSettings;
  /** Heads each pair of files that was found in directories. */
  private readonly commandLine: string;

  constructor(io: Context, settings: DiffSettings, commandLine: string) {
    this.io = io;
    this.settings = settings;
    this.commandLine = commandLine;
  }

  async compare(left: string, right: string, nested = false): Promise<number> {
    const { io } = this;
    const { newFile, recursive } = this.settings.options;
    const sides = [this.look(left), this.look(right)] as const;
    const missing = sides.filter(({ type }) => type === "missing");
    if (missing.length > (newFile ? 1 : 0)) {
      for (const { path } of missing) await io.printError(new FileError("ENOENT", path).report(io.name));
      return trouble;
    }
    const directories = sides.filter(({ type }) => type === "directory");
    if (directories.length === 0) return this.compareFiles(...sides, nested);
    if (directories.length + missing.length === 2) {
      if (recursive || !nested) return this.compareDirectories(...sides);
      await io.print(`Common subdirectories: ${left} and ${right}\n`);
      return same;
    }
    const leftIsDirectory = directories[0] === sides[0];
    if (nested) {
      const kinds = leftIsDirectory ? ["directory", "regular file"] : ["regular file", "directory"];
      await io.print(`File ${left} is a ${kinds[0]} while file ${right} is a ${kinds[1]}\n`);
      return different;
    }
    const name = baseName(leftIsDirectory ? right : left);
    const [a, b] = leftIsDirectory ? [joinPath(left, name), right] : [left, joinPath(right, name)];
    return this.compareFiles(this.look(a), this.look(b), false);
  }

  private look(path: string): Side {
    if (path === "-" || descriptorAt(this.io, path)) return { path, type: "stream", mtime: Date.now() };
    const node = this.io.fs.find(path, this.io.cwd);
    return { path, type: node?.type ?? "missing", mtime: node?.mtime ?? 0 };
  }

  private async compareDirectories(left: Side, right: Side): Promise<number> {
    const { io } = this;
    const [inLeft, inRight] = [this.namesIn(left), this.namesIn(right)];
    const onlyInRight = [...inRight.keys()].filter((name) => !inLeft.has(name));
    const isExcluded = anyGlob(this.settings.options.exclude, io.budget);
    let status = same;
    for (const name of await sortInTurns([...inLeft.keys(), ...onlyInRight], compareText, io.budget)) {
      await io.budget.tick();
      if (await isExcluded(name)) continue;
      if (this.settings.options.newFile || inLeft.has(name) === inRight.has(name)) {
        status = Math.max(status, await this.compare(joinPath(left.path, name), joinPath(right.path, name), true));
      } else {
        await io.print(`Only in ${(inLeft.has(name) ? left : right).path}: ${name}\n`);
        status = Math.max(status, different);
      }
    }
    return status;
  }

  private namesIn({ path }: Side): DirectoryEntries {
    const node = this.io.fs.find(path, this.io.cwd);
    return node?.type === "directory" ? node.entries : new Map();
  }

  private async compareFiles(left: Side, right: Side, nested: boolean): Promise<number> {
    const { io } = this;
    try {
      const a = await this.read(left);
      return await this.report(left, right, a, left.path === right.path ? a : await this.read(right), nested);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      await io.printError(error.report(io.name));
      return trouble;
    } finally {
      io.release();
    }
  }

  private async read({ path, type }: Side): Promise<string> {
    const text = type === "missing" && this.settings.options.newFile ? "" : await this.io.readAll(path);
    if (type !== "file") this.io.hold(text.length);
    return text;
  }

  private async report(left: Side, right: Side, a: string, b: string, nested: boolean): Promise<number> {
    const { io } = this;
    const { options, style, rules } = this.settings;
    const names = [left, right].map(({ path }, index) => options.label?.[index] ?? path).join(" and ");
    const isBinary = !options.text && [a, b].some((text) => text.slice(0, sniffLength).includes("\0"));
    const ignoresNothing = !Object.keys(options).some((key) => /^(ignore|strip)/.test(key));
    let differs = a !== b;
    if (!isBinary && (options.brief ? differs && !ignoresNothing : differs || style.showsCommon)) {
      const comparison = await compareTexts(a, b, rules, io);
      differs = comparison.changes.some(({ ignored }) => !ignored);
      if (!options.brief && (differs || style.showsCommon)) {
        if (nested) await io.print(`${this.commandLine} ${quoteName(left.path)} ${quoteName(right.path)}\n`);
        await this.print(style.format(comparison, () => [left, right].map((side, index) => this.title(side, index))));
      }
    }
    if (differs && (options.brief || isBinary)) {
      await io.print(`${options.brief ? "Files" : "Binary files"} ${names} differ\n`);
    }
    if (!differs && options.reportIdenticalFiles) await io.print(`Files ${names} are identical\n`);
    return differs ? different : same;
  }

  private title({ path, mtime }: Side, index: number): string {
    const label = this.settings.options.label?.[index];
    return label ?? `${quoteName(path)}\t${strftime("%F %T.%N %z", mtime, this.io.process.getEnv("TZ"))}`;
  }

  private async print(pieces: Iterable<string>): Promise<void> {
    let batch = "";
    let count = 0;
    for (const piece of pieces) {
      batch += piece;
      if (batch.length + ++count < batchLength) continue;
      await this.io.print(batch);
      [batch, count] = ["", 0];
    }
    await this.io.print(batch);
  }
}

function quoteName(path: string): string {
  return /[\s"\\]/.test(path) ? JSON.stringify(path) : path;
}
