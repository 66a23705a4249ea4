import type { Command } from "../../command/command.js";
import { type CommandInvocation, defineCommand } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { FileError } from "../../fs/errors.js";
import { baseName, joinPath } from "../../fs/paths.js";
import { ShellError } from "../../runtime/errors.js";
import { count } from "../../text/prose.js";
import { strftime } from "../date/strftime.js";
import { nameGlob } from "../shared/files/globs.js";
import { requireOperands } from "../shared/operands.js";
import { Destination } from "./destination.js";
import { drain, gather, writeBytes } from "./streams.js";
import { readZip, type ZipEntry } from "./zip-archive.js";

const unzipOptions = {
  l: { short: "l", help: "list" },
  v: { short: "v", help: "list, with methods and sums" },
  Z: { short: "Z", help: "as -Z1, list names only" },
  namesOnly: { short: "1", long: [] },
  p: { short: "p", help: "unpack to stdout" },
  c: { short: "c" },
  t: { short: "t", help: "check the data" },
  d: { short: "d", value: "DIR", help: "unpack into this directory" },
  o: { short: "o", help: "overwrite files" },
  n: { short: "n", help: "keep files that exist" },
  j: { short: "j", help: "drop the directories" },
  C: { short: "C", help: "globs ignore case" },
  q: { short: "q", repeat: true, help: "quiet" },
  x: { short: "x", help: "leave out the globs that follow" },
} as const satisfies OptionTable;

type UnzipInvocation = CommandInvocation<typeof unzipOptions>;

const exitCodes = { warning: 1, damaged: 2, noArchive: 9, usage: 10, noMatch: 11 };

export const unzip: Command = defineCommand({
  name: "unzip",
  summary: "List or unpack a zip archive, such as an .xlsx or .docx file",
  operands: "ARCHIVE [GLOB]... [-x GLOB...]",
  options: unzipOptions,
  usageExitCode: exitCodes.usage,
  async run(invocation) {
    const { options, operands, io } = invocation;
    requireOperands(operands, io);
    if (options.Z && !options.namesOnly) throw new ShellError("-Z works only as -Z1", { exitCode: exitCodes.usage });
    const typed = operands[0] as string;
    const path =
      io.fs.find(typed, io.cwd)?.type !== "file" && io.fs.find(`${typed}.zip`, io.cwd) ? `${typed}.zip` : typed;
    if (!options.q && !options.p && !options.Z && io.fs.find(path, io.cwd)) await io.print(`Archive:  ${path}\n`);
    const all = await readZip(io, path).catch((error: unknown) => {
      if (!(error instanceof ShellError)) throw error;
      const message = error instanceof FileError ? error.message : `${path}: not a zip archive, or cut short`;
      throw new ShellError(message, { exitCode: exitCodes.noArchive });
    });
    const { entries, unmatched } = await choose(invocation, all);
    let status = 0;
    if (options.Z) for (const { name } of entries) await io.print(`${shown(name)}\n`);
    else if ((options.l || options.v) && !options.t) await list(invocation, entries);
    else status = await new Unzipper(invocation).run(entries, path);
    for (const glob of unmatched) await io.printError(`caution: filename not matched:  ${glob}\n`);
    const isListing = options.l || options.v;
    return (isListing ? entries.length === 0 : unmatched.size > 0) ? exitCodes.noMatch : status;
  },
});

const shown = (name: string): string =>
  name.replace(/[\0-\x1f]/g, (char) => `^${String.fromCharCode(char.charCodeAt(0) + 64)}`);

async function choose(
  { options, operands, args, io }: UnzipInvocation,
  all: ZipEntry[],
): Promise<{ entries: ZipEntry[]; unmatched: Set<string> }> {
  const afterX = options.x ? args.slice(args.indexOf("-x") + 1) : [];
  const globs = operands
    .slice(1)
    .map((text) => ({ text, glob: nameGlob(text, options.C), excludes: afterX.includes(text) }));
  const unmatched = new Set(globs.filter(({ excludes }) => !excludes).map(({ text }) => text));
  const takesAll = unmatched.size === 0;
  const entries: ZipEntry[] = [];
  for (const entry of all) {
    let [isWanted, isExcluded] = [takesAll, false];
    for (const { text, glob, excludes } of globs) {
      if (!(await glob.test(entry.name, io.budget))) continue;
      unmatched.delete(text);
      if (excludes) isExcluded = true;
      else isWanted = true;
    }
    if (isWanted && !isExcluded) entries.push(entry);
  }
  return { entries, unmatched };
}

async function list({ options, io }: UnzipInvocation, entries: ZipEntry[]): Promise<void> {
  const right = (value: number | string, width: number): string => String(value).padStart(width);
  const sizes = (size: number, packed: number, method: string): string =>
    `${right(size, 8)}  ${method.padEnd(7)}${right(packed, 8)} ${right(size && Math.round((100 * (size - packed)) / size), 3)}%`;
  const isFramed = (options.q?.length ?? 0) < 2;
  const heading = options.v
    ? " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n--------  ------  ------- ---- ---------- ----- --------  ----\n"
    : "  Length      Date    Time    Name\n---------  ---------- -----   ----\n";
  if (isFramed) await io.print(heading);
  let [total, totalPacked] = [0, 0];
  for (const { name, size, packedSize, mtime, isStored, crc } of entries) {
    const time = strftime("%F %R", mtime, io.process.getEnv("TZ"));
    const details = options.v
      ? `${sizes(size, packedSize, isStored ? "Stored" : "Defl:N")} ${time} ${crc.toString(16).padStart(8, "0")}`
      : `${right(size, 9)}  ${time} `;
    await io.print(`${details}  ${shown(name)}\n`);
    total += size;
    totalPacked += packedSize;
  }
  const [rule, sum, gap] = options.v
    ? ["--------          -------  ---", sizes(total, totalPacked, ""), " ".repeat(28)]
    : ["---------", right(total, 9), " ".repeat(21)];
  if (isFramed) await io.print(`${rule}${gap}-------\n${sum}${gap}${count(entries.length, "file")}\n`);
}

/** Unpacks or tests entries. */
class Unzipper {
  private readonly invocation: UnzipInvocation;
  private readonly links: string[] = [];
  private status = 0;

  constructor(invocation: UnzipInvocation) {
    this.invocation = invocation;
  }

  async run(entries: ZipEntry[], archive: string): Promise<number> {
    const { options, io } = this.invocation;
    const writesFiles = !options.t && !options.p && !options.c;
    if (writesFiles && options.d !== undefined) io.fs.makeDirectories(options.d, io.cwd);
    const destination = writesFiles ? new Destination(io, options.d ?? ".") : undefined;
    for (const entry of entries) {
      await io.budget.tick();
      try {
        if (destination) await this.unpack(entry, destination);
        else await this.read(entry);
      } catch (error) {
        if (!(error instanceof ShellError)) throw error;
        await this.complain(
          `${shown(entry.name)}: ${error instanceof FileError ? error.reason : error.message}`,
          exitCodes.damaged,
        );
      }
    }
    if (this.links.length > 0) await this.say(`finishing deferred symbolic links:\n${this.links.join("")}`);
    if (options.t && this.status > 0) await io.print(`At least one error was detected in ${archive}.\n`);
    else if (options.t && (options.q?.length ?? 0) < 2)
      await io.print(`No errors detected in compressed data of ${archive}.\n`);
    return this.status;
  }

  private async read(entry: ZipEntry): Promise<void> {
    const { options, io } = this.invocation;
    if (options.t) {
      await drain(io, entry.content());
      await this.say(`${progress("testing", entry.name)} OK\n`);
    } else if (entry.type !== "directory") {
      if (options.c) await this.say(`${progress(verbFor(entry), entry.name)}\n`);
      await writeBytes(io, entry.content(), io.stdout);
      if (options.c) await this.say("\n");
    }
  }

  private async unpack(entry: ZipEntry, destination: Destination): Promise<void> {
    const { options, io } = this.invocation;
    const inside = entry.name.replace(/^\/+|(?<=^|\/)\.\.(\/+|$)/g, "");
    if (inside !== entry.name)
      await this.complain(`${shown(entry.name)} leads outside, and is unpacked as ${shown(inside)}`, exitCodes.warning);
    const name = options.j ? baseName(inside) : inside;
    const path = options.d === undefined ? name : joinPath(options.d, name);
    const exists = destination.find(name) !== undefined;
    if (entry.type === "directory") {
      if (options.j || exists) return;
      destination.addDirectory(name, entry);
      return this.say(`   creating: ${shown(path)}\n`);
    }
    if (exists && options.n) return;
    if (exists && !options.o)
      return this.complain(`${shown(path)} exists and was kept; -o overwrites it`, exitCodes.warning);
    const content = await gather(io, entry.content());
    if (entry.type === "file") {
      await destination.addFile(name, content, entry);
      return this.say(`${progress(verbFor(entry), path)}\n`);
    }
    destination.addSymlink(name, content);
    this.links.push(`  ${shown(path).padEnd(22)} -> ${shown(content)}\n`);
    return this.say(`${progress("linking", path)}-> ${shown(content)} \n`);
  }

  private async say(text: string): Promise<void> {
    if (!this.invocation.options.q) await this.invocation.io.print(text);
  }

  private async complain(message: string, status: number): Promise<void> {
    this.status = Math.max(this.status, status);
    await this.invocation.io.warn(message);
  }
}

const verbFor = ({ isStored }: ZipEntry): string => (isStored ? "extracting" : "inflating");
const progress = (verb: string, path: string): string => `${verb.padStart(11)}: ${shown(path).padEnd(22)}  `;
