import { FileError } from "../../fs/errors.js";
import { resolvePath, withoutEndSlashes } from "../../fs/paths.js";
import { type WalkEntry, walkTree } from "../../fs/walk.js";
import { UsageError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import type { Maybe } from "../../runtime/maybe.js";
import { readTime } from "../date/parse.js";
import { measure, owner } from "../shared/files/metadata.js";
import { type Bytes, gather, gzipped, isGzip, peek, readBytes, writeBytes } from "./streams.js";
import { blockSize, encodeHeader, kinds, paddingAfter, type TarEntry, TarReader } from "./tar-format.js";
import { entryLines, exclusions, readNames, type TarInvocation, transformed } from "./tar-options.js";

/** Archives are padded to a multiple of this. */
const recordSize = 20 * blockSize;

interface Member extends WalkEntry {
  name: string;
}

/** `tar -c` and `tar -r`. */
export async function createArchive(invocation: TarInvocation): Promise<number> {
  const { options, io } = invocation;
  const { file = "-" } = options;
  const compresses = options.gzip || (options.autoCompress && /\.t?gz$/.test(file));
  if (options.autoCompress && /\.(t?bz2?|t?xz|zst)$/.test(file))
    throw new UsageError("only gzip is supported: name it .tar.gz");
  if (options.append && (compresses || file === "-"))
    throw new UsageError("-r needs -f and an archive that is not compressed");
  const { members, failed } = await findMembers(invocation);
  const bytes = padded(archiveBytes(invocation, members));
  const output = compresses ? gzipped(bytes) : bytes;
  if (file === "-") await writeBytes(io, output, io.stdout);
  else if (file.startsWith("/dev/")) await writeBytes(io, output, io.openOutput(file));
  else await io.writeFile(file, await gather(io, output));
  for (const { path, node } of options.removeFiles ? members.toReversed() : []) {
    if (io.fs.find(path, "/", false) === node && (node.type !== "directory" || node.entries.size === 0))
      io.fs.remove(path);
    await io.budget.spend(entryOverhead);
  }
  return failed ? 2 : 0;
}

async function findMembers(invocation: TarInvocation): Promise<{ members: Member[]; failed: boolean }> {
  const { options, sequence, io } = invocation;
  if (!options.addFile && !options.filesFrom) {
    throw new UsageError("Cowardly refusing to create an empty archive", { hint: "Name the files to put in it." });
  }
  const isExcluded = await exclusions(invocation);
  const archive =
    options.file === undefined || options.file === "-" ? io.descriptors[1]?.file : io.fs.find(options.file, io.cwd);
  const members: Member[] = [];
  const prefixes = new Set<string>();
  let { cwd } = io;
  let failed = false;
  const enter = async ({ path, node, depth }: WalkEntry): Promise<boolean> => {
    if (await isExcluded(path)) return false;
    if (node === archive || node.type === "device") {
      await io.warn(`${path}: ${node === archive ? "file is the archive" : "a device"}; not dumped`);
      return false;
    }
    const prefix = /^(?:.*\/)?\.\.(?:\/+|$)|^\/+/s.exec(path)?.[0] ?? "";
    if (prefix !== "" && !prefixes.has(prefix)) await io.warn(`Removing leading \`${prefix}' from member names`);
    prefixes.add(prefix);
    io.hold(2 * (path.length + entryOverhead));
    const name =
      (await transformed(invocation, path.slice(prefix.length) || ".")) + (node.type === "directory" ? "/" : "");
    members.push({ path: path.startsWith("/") ? path : `${cwd}/${path}`, name, node, depth });
    return !options.noRecursion;
  };
  for (const [key, value] of sequence as [string, string][]) {
    if (key === "directory") {
      io.fs.list(value, cwd);
      cwd = resolvePath(cwd, value);
    }
    for (const path of key === "addFile" ? [value] : key === "filesFrom" ? await readNames(invocation, value) : []) {
      try {
        const follow = options.dereference ? "always" : "never";
        const passOver = (error: FileError): Maybe<void> => io.passOver(error);
        await walkTree({ fs: io.fs, cwd, budget: io.budget, passOver }, withoutEndSlashes(path), { follow, enter });
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        await io.warn(`${path}: Cannot stat: ${error.reason}`);
        failed = true;
      }
    }
  }
  return { members, failed };
}

async function* archiveBytes(invocation: TarInvocation, members: Member[]): AsyncGenerator<Buffer> {
  const { options, io } = invocation;
  const { file = "-", verbose = [] } = options;
  if (options.append && io.fs.find(file, io.cwd)) yield* existingEntries(readBytes(io, io.openInput(file)));
  const lineOf = entryLines(invocation, verbose.length > 1);
  const [[user, uid], [group, gid]] = [ownerOf(options.owner), ownerOf(options.group)];
  const fixedTime = options.mtime === undefined ? undefined : readTime(io, options.mtime, Date.now());
  for (const { path, name, node } of members) {
    const size = node.type === "file" ? await measure(node, io.budget) : 0;
    const kind = kinds[node.type as keyof typeof kinds];
    const target = node.type === "symlink" ? node.target : "";
    const entry: TarEntry = {
      name,
      kind,
      size,
      target,
      mode: node.mode,
      mtime: fixedTime ?? node.mtime,
      user,
      group,
      uid,
      gid,
    };
    if (verbose.length > 0) await (file === "-" ? io.printError(lineOf(entry)) : io.print(lineOf(entry)));
    yield encodeHeader(entry);
    let written = 0;
    for await (const piece of node.type === "file" ? readBytes(io, io.openInput(path)) : []) {
      written += piece.length;
      yield piece;
    }
    if (written !== size) throw new UsageError(`${name}: file changed as we read it`);
    yield Buffer.alloc(paddingAfter(size));
  }
}

async function* existingEntries(source: Bytes): AsyncGenerator<Buffer> {
  const [start, whole] = await peek(source, 2);
  if (isGzip(start)) throw new UsageError("Cannot update compressed archives");
  if (start.length === 0) return;
  const reader = new TarReader(whole);
  for (let entry = await reader.next(); entry; entry = await reader.next()) {
    yield encodeHeader(entry);
    yield* reader.content();
    yield Buffer.alloc(paddingAfter(entry.size));
  }
}

async function* padded(source: Bytes): AsyncGenerator<Buffer> {
  const endMark = 2 * blockSize;
  let size = 0;
  for await (const piece of source) {
    size += piece.length;
    yield piece;
  }
  yield Buffer.alloc(Math.ceil((size + endMark) / recordSize) * recordSize - size);
}

/** From `NAME`, `ID` or `NAME:ID`. */
function ownerOf(given: string = owner.name): [name: string, id: number] {
  const [name = "", id] = /^\d+$/.test(given) ? [given === "0" ? "root" : "", given] : given.split(":");
  return [name, id === undefined ? (name === "root" ? 0 : owner.id) : Number(id) || 0];
}
