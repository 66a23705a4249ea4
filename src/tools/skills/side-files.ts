import pLimit from "p-limit";
import { FileError } from "../../bash/fs/errors.js";
import type { FileSystem } from "../../bash/fs/file-system.js";
import { directoryName } from "../../bash/fs/paths.js";
import { LimitError } from "../../bash/runtime/limits.js";
import { shortList } from "../../bash/text/prose.js";
import { compareText, fromBytes } from "../../bash/text/text.js";
import { wordOf } from "../catalog/names.js";
import type { RegisteredSkill, SideFile } from "../protocol/skill.js";

/** For one skill, as in MCP's skills extension. */
const maxFiles = 512;
const maxBytes = 16 * 1024 * 1024;
const maxNamed = 12;

/** Copies a skill's side files into the session, and gives the lines that say where they are. */
export async function copySideFiles(skill: RegisteredSkill, fs: FileSystem, signal: AbortSignal): Promise<string[]> {
  const folder = `/skills/${wordOf(skill.slug).replace(/^\./, "_")}`;
  // Smallest first, so that a few fonts or pictures cannot crowd out the references.
  const files = ((await skill.sideFiles?.()) ?? []).toSorted((a, b) => (a.size ?? 0) - (b.size ?? 0));
  let room = maxBytes;
  const copy = async (file: SideFile, index: number): Promise<boolean> => {
    if (index >= maxFiles || (file.size ?? 0) > room) return false;
    signal.throwIfAborted();
    const bytes = await file.read(signal).catch(() => undefined);
    signal.throwIfAborted();
    if (!bytes || bytes.length > room) return false;
    room -= bytes.length;
    return write(fs, `${folder}/${file.path}`, fromBytes(bytes));
  };
  const outcomes = await pLimit(4).map(files, copy);
  const named = (wasCopied: boolean): string => {
    const paths = files.filter((_, index) => outcomes[index] === wasCopied).map(({ path }) => path);
    return shortList(paths.sort(compareText), maxNamed);
  };
  return [
    ...(outcomes.includes(true) ? [`Its files are in ${folder}, to read in shell: ${named(true)}`] : []),
    ...(outcomes.includes(false) ? [`Not copied, being too large, too many or unreadable: ${named(false)}`] : []),
  ];
}

function write(fs: FileSystem, path: string, content: string): boolean {
  try {
    fs.makeDirectories(directoryName(path));
    const file = fs.openFile(path);
    // An unchanged file need not be stored with the session again.
    if (file.content !== content) fs.setContent(file, content);
    if (content.startsWith("#!")) fs.setMetadata(file, { mode: 0o755 });
    return true;
  } catch (error) {
    if (!(error instanceof LimitError || error instanceof FileError)) throw error;
    if (fs.find(path)?.type === "file") fs.remove(path);
    return false;
  }
}
