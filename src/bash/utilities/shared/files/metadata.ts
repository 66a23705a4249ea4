import type { FsNode } from "../../../fs/nodes.js";
import type { Budget } from "../../../runtime/budget.js";
import { after, each, type Maybe } from "../../../runtime/maybe.js";
import { byteLength, piecesOf } from "../../../text/text.js";
import { parseSize } from "../flag-values.js";

/** Every file belongs to the session's one user. */
export const owner = { name: "workspace", id: 1000 } as const;

/** Sizes on disk are given as ext4 would give them. */
export const blockSize = 4096;

const unitLetters = "KMGTPE";
const inodes = new WeakMap<FsNode, number>();
let lastInode = 0;

export function sizeOf(node: FsNode): number {
  if (node.type === "file") return node.byteSize ?? byteLength(node.content);
  if (node.type === "symlink") return byteLength(node.target);
  return node.type === "directory" ? blockSize : 0;
}

/** `sizeOf` that ticks the budget, since counting the bytes of a large file is slow. It makes the next `sizeOf` quick. */
export function measure(node: FsNode, budget: Budget): Maybe<number> {
  if (node.type !== "file" || node.byteSize !== undefined) return after(budget.spend(64), () => sizeOf(node));
  const { content } = node;
  let size = 0;
  const counted = each(piecesOf(content), (piece) => {
    size += byteLength(piece);
    return budget.spend(piece.length);
  });
  return after(counted ?? budget.spend(64), () => {
    if (node.content === content) node.byteSize = size;
    return size;
  });
}

export function diskUsageOf(node: FsNode): number {
  return node.type === "symlink" ? 0 : Math.ceil(sizeOf(node) / blockSize) * blockSize;
}

export function linkCountOf(node: FsNode): number {
  if (node.type !== "directory") return 1;
  if (node.linkCount !== undefined) return node.linkCount;
  let count = 2;
  for (const child of node.entries.values()) if (child.type === "directory") count++;
  return count;
}

export function inodeOf(node: FsNode): number {
  if (!inodes.has(node)) inodes.set(node, ++lastInode);
  return inodes.get(node) as number;
}

/** As `ls -h`: rounded up, with one decimal below 10. */
export function humanSize(bytes: number, base = 1024): string {
  if (bytes < base) return String(bytes);
  for (let power = 1; ; power++) {
    const letter = power === 1 && base === 1000 ? "k" : unitLetters[power - 1];
    const tenths = Math.ceil((bytes * 10) / base ** power);
    if (tenths < 100) return (tenths / 10).toFixed(1) + letter;
    if (tenths <= (base - 1) * 10) return `${Math.ceil(tenths / 10)}${letter}`;
  }
}

/** How `-B SIZE` shows bytes: a unit without a number, such as `M`, is also printed. */
export function sizeInBlocks(block: string): (bytes: number) => string {
  const size = parseSize(block, "block size", 1);
  const suffix = /^\d/.test(block) ? "" : block.replace(/^./, (unit) => unit.toUpperCase()).replace("KB", "kB");
  return (bytes) => `${Math.ceil(bytes / size)}${suffix}`;
}
