import type { Context } from "../../command/context.js";
import { FileError } from "../../fs/errors.js";
import { type FsNode, lengthOf } from "../../fs/nodes.js";
import { ShellError } from "../../runtime/errors.js";
import { byteLength, charBoundary } from "../../text/text.js";
import { inodeOf } from "../shared/files/metadata.js";
import { blockSize } from "./protocol.js";

interface Block {
  text: string;
  /** In bytes. */
  size: number;
}

const headerLength = 100;

/** Where a file's blocks lie in its text. Finding that out means counting every byte, so it is remembered. */
const layouts = new WeakMap<FsNode, { stamp: string; blocks: [length: number, size: number][] }>();

/**
 * The blocks that a file was last saved from. Its text is these joined, and slicing it would make V8 copy it all.
 * They are held weakly, since they count against no limit once the file has changed.
 */
const lastSaved = new WeakMap<FsNode, WeakRef<{ content: string; blocks: Block[] }>>();

/** A database file as it was at one moment, in blocks, so that a query converts to bytes only those that it needs. */
export class Snapshot {
  readonly blocks: Block[] = [];
  private readonly io: Context;
  private readonly path: string;
  private version: string | undefined;

  constructor(io: Context, path: string) {
    this.io = io;
    this.path = path;
  }

  get isCurrent(): boolean {
    return this.version === versionOf(this.io, this.path);
  }

  async load(): Promise<void> {
    const { io, path, blocks } = this;
    await this.refuseIfUnfinished();
    let content: string;
    // A file that is replaced while it is read would give parts of two databases.
    do {
      this.version = versionOf(io, path);
      const input = io.openInput(path);
      content = "";
      for (let text = await input.read(io.budget); text !== undefined; text = await input.read(io.budget)) {
        io.budget.checkSize(content.length + text.length);
        content += text;
      }
    } while (!this.isCurrent);
    const node = io.fs.get(path);
    blocks.length = 0;
    const saved = lastSaved.get(node)?.deref();
    if (saved?.content === content) {
      blocks.push(...saved.blocks);
      return;
    }
    const stamp = this.stamp(content.length, content);
    const known = layouts.get(node);
    const layout = known?.stamp === stamp ? known.blocks : undefined;
    for (let start = 0; start < content.length; ) {
      const [length, size] = layout?.[blocks.length] ?? [charBoundary(content, start + blockSize + 1) - start];
      const text = content.slice(start, start + length);
      blocks.push({ text, size: size ?? byteLength(text) });
      start += length;
      if (!layout) await io.budget.tick();
    }
    this.remember(node, stamp);
  }

  /** Replaces the file with the first so many blocks, in one step. */
  async save(count: number): Promise<void> {
    const { io, path, blocks } = this;
    if (!this.isCurrent) {
      throw new ShellError(`another command changed or removed ${path} meanwhile, so these changes were not saved`);
    }
    blocks.length = count;
    const content = blocks.reduce((all, { text }) => all + text, "");
    await io.writeFile(path, content);
    this.version = versionOf(io, path);
    const node = io.fs.get(path);
    lastSaved.set(node, new WeakRef({ content, blocks: [...blocks] }));
    this.remember(node, this.stamp(content.length, blocks[0]?.text ?? ""));
  }

  /** A file's time can be set, so the stamp takes in the header too, which counts the database's changes. */
  private stamp(length: number, start: string): string {
    return [this.version, length, ...Array.from(start.slice(0, headerLength), (char) => char.charCodeAt(0))].join();
  }

  private remember(node: FsNode, stamp: string): void {
    layouts.set(node, { stamp, blocks: this.blocks.map(({ text, size }) => [text.length, size]) });
  }

  /** Part of the data is in such a file while another program has the database open, or after it crashed. */
  private async refuseIfUnfinished(): Promise<void> {
    const { io } = this;
    for (const path of [`${this.path}-wal`, `${this.path}-journal`]) {
      const start = io.fs.find(path)?.type === "file" ? await io.openInput(path).read(io.budget) : undefined;
      if (start && start[0] !== "\0") {
        throw new ShellError(
          `${path} holds changes that cannot be read here; close the program that has the database open`,
        );
      }
    }
  }
}

/** Changes whenever the file does. */
export function versionOf(io: Context, path: string): string | undefined {
  const node = io.fs.find(path);
  if (node && node.type !== "file") throw new FileError(node.type === "directory" ? "EISDIR" : "EINVAL", path);
  // These hold a part of the data, and only the program that has the database open can read them.
  const log = ["-wal", "-journal"].find((suffix) => {
    const beside = node?.open && io.fs.find(path + suffix);
    return beside?.type === "file" && lengthOf(beside) > 0;
  });
  if (log) throw new ShellError(`${path}${log} shows that a program on the host is using this database`);
  return node && `${inodeOf(node)} ${node.mtime}`;
}
