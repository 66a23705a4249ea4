import type { CommandInvocation } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";
import { withoutEndSlashes } from "../../fs/paths.js";
import { Collector, textInput } from "../../io/streams.js";
import type { Budget } from "../../runtime/budget.js";
import { UsageError } from "../../runtime/errors.js";
import type { Maybe } from "../../runtime/maybe.js";
import { strftime } from "../date/strftime.js";
import { anyGlob } from "../shared/files/globs.js";
import { permissionText } from "../shared/files/mode.js";
import { kinds, type TarEntry } from "./tar-format.js";

export const tarOptions = {
  create: { short: "c", help: "make an archive" },
  extract: { short: "x", long: ["extract", "get"], help: "unpack one" },
  list: { short: "t", help: "list one" },
  append: { short: "r", help: "add to one that is not compressed" },
  file: { short: "f", value: "ARCHIVE", help: "without it, stdin or stdout" },
  gzip: { short: "z", long: ["gzip", "gunzip"], help: "compress with gzip; reading needs no flag" },
  autoCompress: { short: "a" },
  directory: { short: "C", value: "DIR", repeat: true, help: "work in this directory" },
  verbose: { short: "v", repeat: true, help: "name each entry" },
  toStdout: { short: "O", help: "unpack to stdout" },
  filesFrom: { short: "T", value: "FILE", repeat: true, help: "read names from a file" },
  null: {},
  exclude: { value: "GLOB", repeat: true, help: "leave these out" },
  excludeFrom: { short: "X", value: "FILE", repeat: true },
  excludeVcs: {},
  stripComponents: { value: "N", help: "drop leading directories when unpacking" },
  transform: { long: ["transform", "xform"], value: "s/OLD/NEW/", repeat: true, help: "rename entries, as sed would" },
  wildcards: { help: "the names to unpack or list are globs" },
  noAnchored: {},
  keepOldFiles: { short: "k", help: "do not overwrite" },
  skipOldFiles: {},
  overwrite: {},
  dereference: { short: "h", help: "store what links point to" },
  noRecursion: {},
  removeFiles: {},
  touch: { short: "m" },
  preservePermissions: { short: "p", long: ["preserve-permissions", "same-permissions"] },
  noSamePermissions: {},
  noSameOwner: { short: "o" },
  numericOwner: {},
  owner: { value: "NAME" },
  group: { value: "NAME" },
  mtime: { value: "DATE" },
  sort: { value: "ORDER" },
  warning: { value: "KEYWORD" },
  /** Stands for an operand, whose place among the `-C` options matters. */
  addFile: { value: "FILE", repeat: true },
} as const satisfies OptionTable;

export type TarInvocation = CommandInvocation<typeof tarOptions>;

const versionControl = [".git", ".gitignore", ".gitattributes", ".gitmodules", ".svn", ".hg", ".hgignore", "CVS"];

export async function readNames({ options, io }: TarInvocation, path: string): Promise<string[]> {
  const names: string[] = [];
  for await (const lines of io.lines(io.openInput(path), options.null ? "\0" : "\n")) {
    for (const line of lines) {
      io.hold(line.length + 64);
      if (line !== "") names.push(line);
    }
  }
  return names;
}

/** A glob may fit any run of a name's parts. */
export async function exclusions(invocation: TarInvocation): Promise<(name: string) => Maybe<boolean>> {
  const { options, io } = invocation;
  let patterns = [...(options.exclude ?? []), ...(options.excludeVcs ? versionControl : [])];
  for (const path of options.excludeFrom ?? []) patterns = patterns.concat(await readNames(invocation, path));
  return partsMatcher(patterns, io.budget, false);
}

/** Whether a glob fits the name, or a directory above it. Unless `anchored`, it may start after any slash. */
export function partsMatcher(patterns: string[], budget: Budget, anchored: boolean): (name: string) => Maybe<boolean> {
  const forms = patterns
    .flatMap((glob) => (anchored ? [glob] : [glob, `*/${glob}`]))
    .flatMap((glob) => [glob, `${glob}/*`]);
  const matches = anyGlob(forms.length > 0 ? forms : undefined, budget);
  return (name) => matches(withoutEndSlashes(name));
}

/** The name after each `--transform`. */
export async function transformed({ options, io }: TarInvocation, name: string): Promise<string> {
  if (!options.transform) return name;
  const stdout = new Collector();
  const argv = ["sed", "-z", ...options.transform.flatMap((expression) => ["-e", expression])];
  if ((await io.process.spawn(argv, { stdin: textInput(name), stdout })) !== 0)
    throw new UsageError("invalid --transform");
  return stdout.text;
}

const kindLetters: Record<string, string> = { 1: "h", 2: "l", 3: "c", 4: "b", 5: "d", 6: "p" };
const escapes: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r" };

/** Gives the function that makes an entry's line, with its details or only its name. */
export function entryLines({ options, io }: TarInvocation, detailed: boolean): (entry: TarEntry) => string {
  const shown = (name: string): string =>
    name.replace(/[\\\0-\x1f\x7f]/g, (char) => escapes[char] ?? `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  let width = 19;
  return ({ name, kind, mode, size, mtime, target, user, group, uid, gid }) => {
    if (!detailed) return `${shown(name)}\n`;
    const owner = options.numericOwner ? `${uid}/${gid}` : `${user || uid}/${group || gid}`;
    width = Math.max(width, `${owner} ${size}`.length);
    const time = strftime("%F %R", mtime, io.process.getEnv("TZ"));
    const link =
      kind === kinds.symlink ? ` -> ${shown(target)}` : kind === kinds.hardLink ? ` link to ${shown(target)}` : "";
    const sizeText = String(size).padStart(width - owner.length);
    return `${kindLetters[kind] ?? "-"}${permissionText(mode)} ${shown(owner)}${sizeText} ${time} ${shown(name)}${link}\n`;
  };
}
