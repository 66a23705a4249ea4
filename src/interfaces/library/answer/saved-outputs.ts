import { FileError } from "../../../bash/fs/errors.js";
import type { FileSystem } from "../../../bash/fs/file-system.js";
import type { FileNode } from "../../../bash/fs/nodes.js";
import { home } from "../../../bash/fs/paths.js";
import { LimitError } from "../../../bash/runtime/limits.js";

const folder = `${home}/.out`;
const savedName = /^\d+(\.err|\.calls)?$/;

/** The whole output of the calls that were cut. The oldest make way when storage runs short. */
export class SavedOutputs {
  /** Numbers are never used again, so an old notice cannot lead to a newer output. */
  lastNumber: number;
  private readonly fs: FileSystem;

  constructor(fs: FileSystem, lastNumber = 0) {
    this.fs = fs;
    this.lastNumber = lastNumber;
    fs.makeRoom = (size, growing) => this.makeRoom(size, growing);
  }

  nextPath(): string {
    do this.lastNumber++;
    while (this.fs.find(`${folder}/${this.lastNumber}`));
    return `${folder}/${this.lastNumber}`;
  }

  /** Saves a record of tool calls. */
  saveCalls(record: string): string | undefined {
    return this.save(`${this.nextPath()}.calls`, record);
  }

  /** Gives the path, if the text could be saved. */
  save(path: string, text: string): string | undefined {
    try {
      this.fs.makeDirectories(folder);
      this.fs.writeFile(path, text);
      return path;
    } catch (error) {
      if (!(error instanceof LimitError || error instanceof FileError)) throw error;
      if (this.fs.find(path)?.type === "file") this.fs.remove(path);
      return undefined;
    }
  }

  private makeRoom(size: number, growing: FileNode | undefined): void {
    const { fs } = this;
    const directory = fs.find(folder, "/", false);
    if (directory?.type !== "directory") return;
    const saved = [...directory.entries].flatMap(([name, node]) =>
      savedName.test(name) && node.type === "file" && node !== growing ? { name, size: node.content.length } : [],
    );
    // Nothing is given up for a write that would fail anyway.
    if (saved.reduce((total, file) => total + file.size, fs.free) < size) return;
    for (const { name } of saved.sort((a, b) => Number.parseInt(a.name, 10) - Number.parseInt(b.name, 10))) {
      if (fs.free < size) fs.remove(`${folder}/${name}`);
    }
  }
}
