import type { Command } from "../../command/command.js";
import { type CommandInvocation, defineCommand } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import type { FsNode } from "../../fs/nodes.js";
import { baseName } from "../../fs/paths.js";
import { walkTree } from "../../fs/walk.js";
import { ShellError } from "../../runtime/errors.js";
import { orStdin } from "../shared/input-files.js";
import { badUsage } from "../shared/operands.js";
import {
  type Bytes,
  drain,
  gather,
  gunzipped,
  gzipFlags,
  gzipped,
  isGzip,
  peek,
  readBytes,
  writeBytes,
} from "./streams.js";

const gzipOptions = {
  decompress: { short: "d", long: ["decompress", "uncompress"], help: "decompress" },
  stdout: { short: "c", long: ["stdout", "to-stdout"], help: "write to stdout, and keep the file" },
  keep: { short: "k", help: "keep the file" },
  force: { short: "f", help: "overwrite; with -dc, copy what is not compressed" },
  recursive: { short: "r", help: "the files in directories" },
  list: { short: "l", help: "show sizes" },
  test: { short: "t", help: "check the data" },
  suffix: { short: "S", value: "SUFFIX", help: "in place of .gz" },
  noName: { short: "n", help: "leave out the name and time" },
  level: { long: [], value: "N", digits: true },
  fast: {},
  best: {},
  quiet: { short: "q" },
  verbose: { short: "v" },
} as const satisfies OptionTable;

type GzipInvocation = CommandInvocation<typeof gzipOptions>;

/** A file that is passed over, which gives the exit code 2. */
class Skipped extends ShellError {}

const framingSize = 18;

function defineGzip(name: string, summary: string, implied: GzipInvocation["options"]): Command {
  return defineCommand({
    name,
    summary,
    operands: "[FILE]...",
    options: gzipOptions,
    run: (invocation) => new Gzip({ ...invocation, options: { ...invocation.options, ...implied } }).run(),
  });
}

export const gzip: Command = defineGzip("gzip", "Compress each FILE to FILE.gz; -1 is fastest, -9 smallest", {});
export const gunzip: Command = defineGzip("gunzip", "The same as gzip -d", { decompress: true });
export const zcat: Command = defineGzip("zcat", "The same as gzip -dc", { decompress: true, stdout: true });

class Gzip {
  private status = 0;
  private readonly listed: [packed: number, size: number, framing: number][] = [];
  private readonly invocation: GzipInvocation;
  private readonly suffix: string;
  private readonly level: number;
  private readonly expands: boolean;

  constructor(invocation: GzipInvocation) {
    const { options } = invocation;
    this.invocation = invocation;
    this.suffix = options.suffix ?? ".gz";
    this.level = options.best ? 9 : options.fast ? 1 : Number(options.level ?? 6);
    this.expands = Boolean(options.decompress || options.test || options.list);
    if (this.suffix === "") throw badUsage("the suffix must not be empty");
    if (this.level < 1 || this.level > 9) throw badUsage("the level is -1 to -9");
  }

  async run(): Promise<number> {
    const { options, operands, io } = this.invocation;
    for (const operand of orStdin(operands)) {
      if (!options.recursive || io.fs.find(operand, io.cwd)?.type !== "directory") await this.attempt(operand);
      else {
        const isWanted = (path: string): boolean => (this.expandedName(path) !== undefined) === this.expands;
        await walkTree(io, operand, {
          leave: ({ path, node }) => node.type === "file" && isWanted(path) && this.attempt(path),
        });
      }
    }
    const total = (column: number): number => this.listed.reduce((sum, row) => sum + (row[column] as number), 0);
    if (this.listed.length > 1) await io.print(listing(total(0), total(1), this.listed.at(-1)?.[2] ?? 0, "(totals)"));
    return this.status;
  }

  private async attempt(typed: string): Promise<void> {
    const { options, io } = this.invocation;
    const lacksSuffix =
      this.expands && typed !== "-" && !io.fs.find(typed, io.cwd) && io.fs.find(typed + this.suffix, io.cwd);
    const path = lacksSuffix ? typed + this.suffix : typed;
    try {
      await this.convert(path);
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
      this.status = error instanceof Skipped ? this.status || 2 : 1;
      const name = path === "-" ? "stdin" : path;
      if (error instanceof Skipped && options.quiet) return;
      await io.warn(
        error instanceof Skipped || error.message.startsWith(name) ? error.message : `${name}: ${error.message}`,
      );
    }
  }

  private async convert(path: string): Promise<void> {
    const { options, io } = this.invocation;
    const node = path === "-" ? undefined : io.fs.find(path, io.cwd);
    if (node?.type === "directory") throw new Skipped(`${path} is a directory -- ignored`);
    const source = readBytes(io, io.openInput(path));
    if (options.list) return this.list(path, source);
    if (options.test) {
      await drain(io, await this.converted(source, path, node));
      if (options.verbose) await io.printError(`${path}:\t OK\n`);
    } else if (options.stdout || path === "-")
      await writeBytes(io, await this.converted(source, path, node), io.stdout);
    else await this.replace(path, node, source);
  }

  /** The old file goes only once the new one is whole. */
  private async replace(path: string, node: FsNode | undefined, source: Bytes): Promise<void> {
    const { options, io } = this.invocation;
    const { fs, cwd } = io;
    if (node?.type !== "file" || (!options.force && fs.find(path, cwd, false) !== node)) {
      throw new ShellError("not a regular file; use -c");
    }
    const expanded = this.expandedName(path);
    if (!this.expands && expanded !== undefined && !options.force)
      return io.warn(`${path} is compressed already -- unchanged`);
    const target = this.expands ? expanded : path + this.suffix;
    if (target === undefined) throw new Skipped(`${path}: unknown suffix -- ignored`);
    if (fs.find(target, cwd, false) && !options.force)
      throw new Skipped(`${target} already exists; not overwritten (-f does)`);
    const content = await gather(io, await this.converted(source, path, node));
    if (fs.find(target, cwd, false)?.type === "symlink") fs.remove(target, cwd);
    await io.writeFile(target, content);
    fs.setMetadata(fs.get(target, cwd), node);
    if (!options.keep) fs.remove(path, cwd);
    if (options.verbose) await io.printError(`${path}: ${options.keep ? "created" : "replaced with"} ${target}\n`);
  }

  private async converted(source: Bytes, path: string, node: FsNode | undefined): Promise<Bytes> {
    const { options } = this.invocation;
    if (!this.expands) {
      const origin = node?.type === "file" && !options.noName ? { name: baseName(path), mtime: node.mtime } : undefined;
      return gzipped(source, this.level, origin);
    }
    const [start, whole] = await peek(source, 2);
    if (isGzip(start)) return gunzipped(whole);
    if (options.force && (options.stdout || path === "-")) return whole;
    throw new ShellError(start.length === 0 ? "unexpected end of file" : "not in gzip format");
  }

  private async list(path: string, source: Bytes): Promise<void> {
    const { io } = this.invocation;
    const [start, whole] = await peek(source, 1024);
    let packed = 0;
    async function* counted(): AsyncGenerator<Buffer> {
      for await (const piece of whole) {
        packed += piece.length;
        yield piece;
      }
    }
    const size = await drain(io, await this.converted(counted(), path, undefined));
    const framing = framingSize + ((start[3] as number) & gzipFlags.name ? start.indexOf(0, 10) - 9 : 0);
    if (this.listed.push([packed, size, framing]) === 1) {
      await io.print("         compressed        uncompressed  ratio uncompressed_name\n");
    }
    await io.print(listing(packed, size, framing, path === "-" ? "stdout" : (this.expandedName(path) ?? path)));
  }

  private expandedName(path: string): string | undefined {
    if (/[^/]\.t[ga]z$/i.test(path)) return `${path.slice(0, -3)}tar`;
    const suffix = [this.suffix, ".gz", "-gz", ".z"].find((ending) =>
      path.toLowerCase().endsWith(ending.toLowerCase()),
    );
    return suffix && baseName(path).length > suffix.length ? path.slice(0, -suffix.length) : undefined;
  }
}

function listing(packed: number, size: number, framing: number, name: string): string {
  const saved = size === 0 ? 0 : (100 * (size - packed + framing)) / size;
  return `${String(packed).padStart(19)} ${String(size).padStart(19)} ${saved.toFixed(1).padStart(5)}% ${name}\n`;
}
