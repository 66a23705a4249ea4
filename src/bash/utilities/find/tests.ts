import type { FsNode } from "../../fs/nodes.js";
import { lengthOf } from "../../fs/nodes.js";
import { baseName } from "../../fs/paths.js";
import type { WalkEntry } from "../../fs/walk.js";
import { compileRegex, type Dialect } from "../../pattern/regex.js";
import { after } from "../../runtime/maybe.js";
import { readTime } from "../date/parse.js";
import { nameGlob } from "../shared/files/globs.js";
import { linkCountOf, measure, owner } from "../shared/files/metadata.js";
import { parseMode } from "../shared/files/mode.js";
import { badUsage, quoted } from "../shared/operands.js";
import { always, type FindSearch, type Primary } from "./search.js";

export const typeLetters: Record<FsNode["type"], string> = { file: "f", directory: "d", symlink: "l", device: "c" };

export const regexDialects: Record<string, Dialect> = {
  emacs: "basic",
  "findutils-default": "basic",
  "posix-basic": "basic",
  sed: "basic",
  grep: "basic",
  "posix-extended": "extended",
  "posix-egrep": "extended",
  egrep: "extended",
  awk: "awk",
  "posix-awk": "awk",
};

const sizeUnits: Record<string, number> = { c: 1, w: 2, b: 512, "": 512, k: 1024, M: 1024 ** 2, G: 1024 ** 3 };
const emacsTokens: Record<string, string> = { "+": "\\+", "?": "\\?", "\\+": "+", "\\?": "?", "\\{": "{", "\\}": "}" };
const minuteMs = 60_000;
const dayMs = 86_400_000;

function globTest(subject: (entry: WalkEntry) => string | undefined): Primary {
  return (search, name) => {
    const glob = nameGlob(search.next(name), name.startsWith("-i"));
    return (entry) => {
      const text = subject(entry);
      return text !== undefined && glob.test(text, search.io.budget);
    };
  };
}

const regexTest: Primary = (search, name) => {
  const typed = search.next(name);
  const isEmacs = search.regexType === "emacs" || search.regexType === "findutils-default";
  const source = isEmacs
    ? typed.replace(/\[\^?\]?[^\]]{0,999}\]|\\.|[+?]/gs, (token) => emacsTokens[token] ?? token)
    : typed;
  const dialect = regexDialects[search.regexType] as Dialect;
  const regex = compileRegex(source, { dialect, ignoreCase: name === "-iregex", whole: "text" });
  return ({ path }) => regex.test(path, search.io.budget);
};

const typeTest: Primary = (search, name) => {
  const { fs, cwd } = search.io;
  const letters = search.next(name);
  if (!/^[bcdflps](,[bcdflps]){0,6}$/.test(letters)) {
    throw badUsage(`unknown argument to ${name}: ${quoted(letters)}`, "Use f, d or l.");
  }
  if (name === "-type") return ({ node }) => letters.includes(typeLetters[node.type]);
  return ({ path, node }) =>
    letters.includes(typeLetters[(fs.find(path, cwd, search.follow !== "always") ?? node).type]);
};

/** Reads `+N`, `-N` or `N`: `sign` is 1, -1 or 0. */
function readComparison(search: FindSearch, name: string): { sign: number; amount: number; unit: string } {
  const text = search.next(name);
  const pattern = name === "-size" ? /^([+-]?)(\d+)([cwbkMG]?)$/ : /^([+-]?)(\d+(?:\.\d*)?|\.\d+)$/;
  const [, sign, amount, unit = ""] = pattern.exec(text) ?? [];
  if (!amount) throw badUsage(`invalid argument ${quoted(text)} to ${name}`, "See find --help.");
  return { sign: sign ? Number(`${sign}1`) : 0, amount: Number(amount), unit };
}

const sizeTest: Primary = (search, name) => {
  const { sign, amount, unit } = readComparison(search, name);
  const matches = (size: number): boolean => Math.sign(Math.ceil(size / (sizeUnits[unit] as number)) - amount) === sign;
  return ({ node }) => after(measure(node, search.io.budget), matches);
};

/** As in GNU, days are rounded down and minutes up. */
const ageTest: Primary = (search, name) => {
  const { sign, amount } = readComparison(search, name);
  const { ageOrigin } = search;
  const [unitMs, upper] = name.endsWith("min") ? [minuteMs, amount] : [dayMs, amount + 1];
  return ({ node }) => {
    const age = (ageOrigin - node.mtime) / unitMs;
    if (sign === 0) return age > upper - 1 && age <= upper;
    return sign > 0 ? age > upper : age < amount;
  };
};

function referenceNode(search: FindSearch, name: string): FsNode {
  return search.io.fs.get(search.next(name), search.io.cwd, search.follow !== "never");
}

const newerTest: Primary = (search, name) => {
  const { mtime } = referenceNode(search, name);
  return ({ node }) => node.mtime > mtime;
};

const newerThanDateTest: Primary = (search, name) => {
  const time = readTime(search.io, search.next(name), search.startTime);
  return ({ node }) => node.mtime > time;
};

const permissionTest: Primary = (search, name) => {
  const text = search.next(name);
  const change = parseMode(text.replace(/^[-/]/, ""), 0);
  return ({ node }) => {
    const bits = change(0, node.type === "directory");
    if (text.startsWith("/")) return bits === 0 || (node.mode & bits) !== 0;
    return (text.startsWith("-") ? node.mode & bits : node.mode) === bits;
  };
};

const ownerTest: Primary = (search, name) => {
  const isOwner = [owner.name, String(owner.id)].includes(search.next(name));
  return () => isOwner;
};

const accessTest: Primary =
  ({ io }, name) =>
  ({ path }) => {
    const target = io.fs.find(path, io.cwd);
    if (name === "-writable" && io.fs.isReadOnly?.(path, io.cwd)) return false;
    return target !== undefined && (name !== "-executable" || (target.mode & 0o111) !== 0);
  };

/** Each key lists the names of one test. Files keep one time, so those for access and change read it too. */
export const tests: Record<string, Primary> = {
  "-name -iname": globTest(({ path }) => baseName(path)),
  "-path -ipath -wholename -iwholename": globTest(({ path }) => path),
  "-lname -ilname": globTest(({ node }) => (node.type === "symlink" ? node.target : undefined)),
  "-regex -iregex": regexTest,
  "-type -xtype": typeTest,
  "-size": sizeTest,
  "-mtime -ctime -atime -mmin -cmin -amin": ageTest,
  "-newer -cnewer -anewer -newermm": newerTest,
  "-newermt -newerct -newerat": newerThanDateTest,
  "-perm": permissionTest,
  "-user -group": ownerTest,
  "-readable -writable -executable": accessTest,
  "-true": () => always,
  "-false": () => () => false,
  "-empty":
    () =>
    ({ node }) =>
      node.type === "directory" ? node.entries.size === 0 : node.type === "file" && lengthOf(node) === 0,
  "-samefile": (search, name) => {
    const reference = referenceNode(search, name);
    return ({ node }) => node === reference;
  },
  "-links": (search, name) => {
    const { sign, amount } = readComparison(search, name);
    return ({ node }) => Math.sign(linkCountOf(node) - amount) === sign;
  },
};
