import type { FsNode } from "../../fs/nodes.js";
import { lengthOf } from "../../fs/nodes.js";
import { descriptorAt } from "../../fs/open.js";
import { compareText } from "../../text/text.js";
import type { Int } from "../arithmetic/integers.js";
import type { OptionName } from "../options.js";
import type { ShellProcess } from "../shell.js";
import { isSet } from "../variables/access.js";
import { parseReference } from "../variables/reference.js";

/** The operators that `test` and `[[ ]]` share. */
type Unary = (sh: ShellProcess, operand: string) => boolean;
type Binary = (sh: ShellProcess, left: string, right: string) => boolean;

function file(test: (node: FsNode) => boolean, followLink = true): Unary {
  return (sh, path) => {
    const node = sh.fs.find(path, sh.cwd, followLink);
    return node !== undefined && test(node);
  };
}

const isDescriptor: Unary = (sh, path) => descriptorAt(sh, path) !== undefined;
const isNode = file(() => true);
const exists: Unary = (sh, path) => isNode(sh, path) || isDescriptor(sh, path);
const isLink = file((node) => node.type === "symlink", false);
const hasModeBits = (bits: number): Unary => file((node) => (node.mode & bits) !== 0);
const never: Unary = () => false;

function variableIsSet(sh: ShellProcess, text: string): boolean {
  if (/^\d+$/.test(text)) return Number(text) <= sh.positional.length;
  const reference = parseReference(sh, text);
  return reference !== undefined && isSet(sh, reference);
}

export const unaryPredicates = new Map<string, Unary>(
  Object.entries({
    "-z": (_, text) => text === "",
    "-n": (_, text) => text !== "",
    "-v": variableIsSet,
    "-R": (sh, name) => sh.variables.get(name)?.has("n") ?? false,
    "-o": (sh, name) => sh.options[name as OptionName] === true,
    "-f": file((node) => node.type === "file"),
    "-d": file((node) => node.type === "directory"),
    "-c": file((node) => node.type === "device"),
    "-s": file((node) => node.type === "directory" || (node.type === "file" && lengthOf(node) > 0)),
    "-x": hasModeBits(0o111),
    "-u": hasModeBits(0o4000),
    "-g": hasModeBits(0o2000),
    "-k": hasModeBits(0o1000),
    "-p": isDescriptor,
    "-w": (sh, path) => exists(sh, path) && !sh.fs.isReadOnly?.(path, sh.cwd),
    ...Object.fromEntries(["-a", "-e", "-r", "-O", "-G"].map((flag) => [flag, exists])),
    ...Object.fromEntries(["-h", "-L"].map((flag) => [flag, isLink])),
    ...Object.fromEntries(["-b", "-S", "-t", "-N"].map((flag) => [flag, never])),
  } satisfies Record<string, Unary>),
);

const modifiedAt = (sh: ShellProcess, path: string): number =>
  sh.fs.find(path, sh.cwd)?.mtime ?? Number.NEGATIVE_INFINITY;

export const binaryPredicates = new Map<string, Binary>(
  Object.entries({
    "=": (_, left, right) => left === right,
    "==": (_, left, right) => left === right,
    "!=": (_, left, right) => left !== right,
    "<": (_, left, right) => compareText(left, right) < 0,
    ">": (_, left, right) => compareText(left, right) > 0,
    "-nt": (sh, left, right) => modifiedAt(sh, left) > modifiedAt(sh, right),
    "-ot": (sh, left, right) => modifiedAt(sh, left) < modifiedAt(sh, right),
    "-ef": (sh, left, right) => isNode(sh, left) && sh.fs.find(left, sh.cwd) === sh.fs.find(right, sh.cwd),
  } satisfies Record<string, Binary>),
);

export const integerPredicates = new Map<string, (left: Int, right: Int) => boolean>([
  ["-eq", (left, right) => left === right],
  ["-ne", (left, right) => left !== right],
  ["-lt", (left, right) => left < right],
  ["-le", (left, right) => left <= right],
  ["-gt", (left, right) => left > right],
  ["-ge", (left, right) => left >= right],
]);
