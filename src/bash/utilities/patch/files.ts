import { baseName, directoryName, isWithin, resolvePath } from "../../fs/paths.js";
import { linesWithEnds } from "../../io/reading.js";
import type { Output } from "../../io/streams.js";
import { UsageError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { parseCount } from "../shared/flag-values.js";
import type { PatchInvocation } from "./options.js";

const lineOverhead = 32;

/** The files that one patch command reads and writes. Under `--dry-run` it writes none. */
export class PatchFiles {
  private readonly invocation: PatchInvocation;
  private readonly cwd: string;
  private readonly strip: number | undefined;
  private readonly outputs = new Map<string, Output>();
  private readonly backedUp = new Set<string>();

  constructor(invocation: PatchInvocation) {
    const { options, io } = invocation;
    this.invocation = invocation;
    this.cwd = resolvePath(io.cwd, options.directory ?? ".");
    io.fs.get(`${this.cwd}/`);
    this.strip = options.strip === undefined ? undefined : parseCount(options.strip, "strip count");
  }

  /** The file that a name in the patch stands for. It cannot be outside the directory. */
  fileNamed(name: string | undefined): string | undefined {
    if (name === undefined) return undefined;
    const path = this.strip === undefined ? baseName(name) : name.split(/\/+/).slice(this.strip).join("/");
    if (path === "") return undefined;
    const { fs } = this.invocation.io;
    if (isWithin(fs.realPath(path, this.cwd, true), fs.realPath(this.cwd))) return path;
    throw new UsageError(`${path} is outside the current directory`, {
      hint: "Name the file, as in patch FILE, or use -d and -p.",
    });
  }

  exists(path: string | undefined): boolean {
    return path !== undefined && this.invocation.io.fs.find(path, this.cwd) !== undefined;
  }

  /** Lines with their endings. */
  async read(path: string): Promise<string[]> {
    const { io } = this.invocation;
    const lines: string[] = [];
    for await (const block of io.blocks(io.openInput(this.absolute(path)))) {
      const before = lines.length;
      for (const line of linesWithEnds(block)) lines.push(line);
      io.hold(block.length + (lines.length - before) * lineOverhead);
    }
    return lines;
  }

  async write(path: string, content: string, mode?: number): Promise<void> {
    const { options, io } = this.invocation;
    if (options.dryRun) return;
    io.fs.makeDirectories(directoryName(path), this.cwd);
    await io.writeFile(path, content, this.cwd);
    if (mode !== undefined) io.fs.setMetadata(io.fs.get(path, this.cwd), { mode: mode & 0o777 });
  }

  modeOf(path: string): number | undefined {
    return this.invocation.io.fs.find(path, this.cwd)?.mode;
  }

  /** Only the first state of a file is kept. */
  async backUp(path: string, lines: string[]): Promise<void> {
    if (!this.backedUp.has(path))
      await this.write(path + (this.invocation.options.suffix ?? ".orig"), lines.join(""), this.modeOf(path));
    this.backedUp.add(path);
  }

  /** Adds to a file that this command starts afresh. */
  async append(path: string, text: string): Promise<void> {
    const { options, io } = this.invocation;
    if (options.dryRun) return;
    const output = this.outputs.get(path) ?? (path === "-" ? io.stdout : io.openOutput(this.absolute(path)));
    this.outputs.set(path, output);
    await output.write(text, io.budget);
  }

  /** Directories that it leaves empty go too. */
  remove(path: string): void {
    const { options, io } = this.invocation;
    if (options.dryRun || io.fs.find(path, this.cwd)?.type !== "file") return;
    io.fs.remove(path, this.cwd);
    for (let parent = directoryName(path); !/^[./]*$/.test(parent); parent = directoryName(parent)) {
      if (io.fs.list(parent, this.cwd).length > 0) break;
      io.fs.remove(parent, this.cwd);
    }
  }

  say(line: string, isFailure = false): Maybe<void> {
    const { options, io } = this.invocation;
    if (options.silent && !isFailure) return;
    return options.output === "-" ? io.printError(`${line}\n`) : io.print(`${line}\n`);
  }

  private absolute(path: string): string {
    return path === "-" || this.invocation.options.directory === undefined ? path : resolvePath(this.cwd, path);
  }
}
