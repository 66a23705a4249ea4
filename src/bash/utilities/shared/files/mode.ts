import type { FsNode } from "../../../fs/nodes.js";
import { badUsage, quoted } from "../operands.js";

export type ModeChange = (mode: number, isDirectory: boolean) => number;

export const umask = 0o022;

const longestMode = 256;
const whoBits: Record<string, number> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const permissionBits: Record<string, number> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };
const typeLetters: Record<FsNode["type"], string> = { file: "-", directory: "d", symlink: "l", device: "c" };

const bitsOf = (letters: string, table: Record<string, number>): number =>
  [...letters].reduce((bits, letter) => bits | (table[letter] ?? 0), 0);

/** Reads `644` or `u+x,go-w`. A clause that names nobody leaves the bits of `mask` alone. */
export function parseMode(text: string, mask = umask): ModeChange {
  if (/^0*[0-7]{1,4}$/.test(text)) return () => Number.parseInt(text, 8);
  const clauses = text.split(",", longestMode);
  if (text.length > longestMode || !clauses.every((clause) => /^[ugoa]*([-+=]([ugo]|[rwxXst]*))+$/.test(clause))) {
    throw badUsage(`invalid mode: ${quoted(text)}`, "Use a mode such as 644, +x or u+rw,go-w.");
  }
  const changes = clauses.flatMap((clause) => {
    const [who = "", ...actions] = `a${clause}`.split(/(?=[-+=])/);
    return actions.map((action) => parseAction(bitsOf(who.slice(1), whoBits), action, mask));
  });
  return (start, isDirectory) => changes.reduce((mode, change) => change(mode, isDirectory), start);
}

function parseAction(who: number, action: string, mask: number): ModeChange {
  const source = "ogu".indexOf(action[1] ?? "-");
  return (mode, isDirectory) => {
    const letters = isDirectory || mode & 0o111 ? action.replace("X", "x") : action;
    const wanted = source < 0 ? bitsOf(letters, permissionBits) : ((mode >> (3 * source)) & 7) * 0o111;
    const bits = wanted & (who || ~mask);
    if (action[0] === "=") return (mode & ~(who || 0o7777)) | bits;
    return action[0] === "+" ? mode | bits : mode & ~bits;
  };
}

/** As `rwxr-xr-x`. */
export function permissionText(mode: number): string {
  const triples = [2, 1, 0].map((who) => {
    const bits = mode >> (3 * who);
    const execute = mode & (0o1000 << who) ? (who === 0 ? "Tt" : "Ss") : "-x";
    return (bits & 4 ? "r" : "-") + (bits & 2 ? "w" : "-") + execute[bits & 1];
  });
  return triples.join("");
}

/** As `drwxr-xr-x`. */
export function modeText(node: FsNode): string {
  return typeLetters[node.type] + permissionText(node.mode);
}
