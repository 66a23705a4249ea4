import { FileError } from "../../fs/errors.js";
import type { MetadataChange } from "../../fs/host/entry.js";
import { resolvePath, withoutEndSlashes } from "../../fs/paths.js";
import { escapeGlob, hasGlobSyntax } from "../../pattern/glob.js";
import { ShellError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import { parseCount } from "../shared/flag-values.js";
import { Destination } from "./destination.js";
import { drain, gather, gunzipped, isGzip, peek, readBytes, writeBytes } from "./streams.js";
import { blockSize, kinds, type TarEntry, TarReader } from "./tar-format.js";
import { entryLines, exclusions, partsMatcher, readNames, type TarInvocation, transformed } from "./tar-options.js";

const otherFormats: [magic: RegExp, advice: string][] = [
  [/^PK\x03\x04/, "this is a zip archive: use unzip"],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/, "of compressed archives, only gzip is supported"],
];

/** `tar -t` and `tar -x`. */
export async function readArchive(invocation: TarInvocation): Promise<number> {
  const { options, io } = invocation;
  const reader = await openArchive(invocation);
  const isExcluded = await exclusions(invocation);
  let names = options.addFile ?? [];
  for (const path of options.filesFrom ?? []) names = names.concat(await readNames(invocation, path));
  const wanted = names.map((name) => {
    const glob = options.wildcards ? withoutEndSlashes(name) : escapeGlob(withoutEndSlashes(name));
    return { name, fits: partsMatcher([glob], io.budget, !options.noAnchored), isFound: false };
  });
  const verbosity = (options.verbose?.length ?? 0) + (options.list ? 1 : 0);
  const lineOf = entryLines(invocation, verbosity > 1);
  const unpacker = options.extract && !options.toStdout ? new Unpacker(invocation) : undefined;
  let failed = false;
  for (let entry = await reader.next(); entry; entry = await reader.next()) {
    await io.budget.spend(blockSize);
    let isWanted = !options.addFile && !options.filesFrom;
    for (const choice of wanted) if (await choice.fits(entry.name)) isWanted = choice.isFound = true;
    if (!isWanted || (await isExcluded(entry.name)) || (await unpacker?.nameOf(entry.name)) === "") continue;
    if (verbosity > 0) await (options.toStdout ? io.printError(lineOf(entry)) : io.print(lineOf(entry)));
    if (unpacker) failed = !(await unpacker.add(entry, await gather(io, reader.content()))) || failed;
    else if (options.extract) await writeBytes(io, reader.content(), io.stdout);
    else await drain(io, reader.content());
  }
  await drain(io, reader.rest());
  await unpacker?.finish();
  for (const { name } of wanted.filter(({ isFound }) => !isFound)) {
    await io.warn(
      `${name}: Not found in archive${hasGlobSyntax(name) && !options.wildcards ? " (globs need --wildcards)" : ""}`,
    );
    failed = true;
  }
  return failed ? 2 : 0;
}

async function openArchive({ options, io }: TarInvocation): Promise<TarReader> {
  const [start, whole] = await peek(readBytes(io, io.openInput(options.file ?? "-")), blockSize);
  for (const [magic, advice] of otherFormats)
    if (magic.test(start.toString("latin1", 0, 8))) throw new ShellError(advice);
  if (options.gzip && !isGzip(start)) throw new ShellError("not in gzip format");
  return new TarReader(isGzip(start) ? gunzipped(whole) : whole);
}

class Unpacker {
  private readonly invocation: TarInvocation;
  private readonly destination: Destination;
  private readonly strip: number;
  /** These are set last, since adding to a directory changes its time, and its mode may forbid that. */
  private readonly directories: [name: string, metadata: MetadataChange][] = [];

  constructor(invocation: TarInvocation) {
    const { options, io } = invocation;
    const directory = (options.directory ?? []).reduce(resolvePath, io.cwd);
    if (io.fs.get(directory).type !== "directory") throw new FileError("ENOTDIR", directory);
    this.invocation = invocation;
    this.destination = new Destination(io, directory, options.preservePermissions);
    this.strip = parseCount(options.stripComponents ?? "0", "number of components");
  }

  /** Empty if nothing is left of it. */
  async nameOf(name: string): Promise<string> {
    return (await transformed(this.invocation, withoutEndSlashes(name)))
      .split("/")
      .filter(Boolean)
      .slice(this.strip)
      .join("/");
  }

  /** Whether it went well. */
  async add(entry: TarEntry, content: string): Promise<boolean> {
    const { options, io } = this.invocation;
    const { destination } = this;
    const name = await this.nameOf(entry.name);
    const metadata = { mode: entry.mode, mtime: options.touch ? undefined : entry.mtime };
    try {
      if (entry.kind === kinds.directory) {
        destination.addDirectory(name, {});
        io.hold(2 * name.length + 4 * entryOverhead);
        this.directories.push([name, metadata]);
      } else if ((options.keepOldFiles || options.skipOldFiles) && destination.find(name)) {
        if (options.keepOldFiles) throw new FileError("EEXIST", name);
      } else if (entry.kind === kinds.file) await destination.addFile(name, content, metadata);
      else if (entry.kind === kinds.symlink) destination.addSymlink(name, entry.target);
      else if (entry.kind !== kinds.hardLink) throw new ShellError("devices, pipes and sparse files are not supported");
      // There are no hard links here, so it becomes a copy.
      else
        await destination.addFile(
          name,
          await io.readAll(destination.earlierFile(await this.nameOf(entry.target))),
          metadata,
        );
      return true;
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
      await io.warn(
        `${entry.name.slice(0, 200)}: not unpacked: ${error instanceof FileError ? error.reason : error.message}`,
      );
      return false;
    }
  }

  async finish(): Promise<void> {
    for (const [name, metadata] of this.directories) {
      this.destination.addDirectory(name, metadata);
      await this.invocation.io.budget.spend(blockSize);
    }
  }
}
