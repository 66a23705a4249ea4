import type { OptionValues } from "../../command/options.js";
import type { FsNode } from "../../fs/nodes.js";

export const lsOptions = {
  long: { short: "l", long: [], help: "mode, size and time" },
  all: { short: "a", help: "hidden files too" },
  almostAll: { short: "A", help: "as -a, without . and .." },
  directory: { short: "d", help: "directories themselves, not their contents" },
  recursive: { short: "R", help: "subdirectories too" },
  humanReadable: { short: "h", help: "sizes like 1.5M" },
  t: { short: "t", help: "newest first" },
  S: { short: "S", long: [], help: "largest first" },
  v: { short: "v", help: "numbers in names in natural order" },
  X: { short: "X", long: [], help: "by extension" },
  U: { short: "U", long: [] },
  sort: { value: "WORD" },
  reverse: { short: "r", help: "reverse the order" },
  groupDirectoriesFirst: {},
  classify: { short: "F", help: "mark directories /, links @ and programs *" },
  p: { short: "p", help: "mark directories /" },
  ignore: { short: "I", value: "GLOB", repeat: true, help: "leave these out" },
  timeStyle: { value: "STYLE", help: "long-iso, full-iso, iso or +FORMAT" },
  fullTime: {},
  otherTime: { short: "cu", long: [] },
  m: { short: "m" },
  one: { short: "1", long: [] },
  g: { short: "g" },
  o: { short: "o" },
  noGroup: { short: "G" },
  numericUidGid: { short: "n" },
  size: { short: "s" },
  inode: { short: "i" },
  quoteName: { short: "Q" },
  dereference: { short: "L" },
  blockSize: { value: "SIZE" },
  kibibytes: { short: "k" },
  literal: { short: "N" },
  color: { value: "WHEN", optional: true },
} as const;

export type LsOptions = OptionValues<typeof lsOptions>;

export interface Listed {
  /** As it is printed. */
  name: string;
  path: string;
  node: FsNode;
  size: number;
}

export function isLong(options: LsOptions): boolean {
  return Boolean(options.long || options.g || options.o || options.numericUidGid || options.fullTime);
}
