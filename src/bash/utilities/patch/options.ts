import type { CommandInvocation } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";

export const patchOptions = {
  strip: { short: "p", value: "N", help: "drop N leading directories from names; 1 for git diffs" },
  input: { short: "i", value: "PATCH", help: "read this, not stdin" },
  reverse: { short: "R", help: "undo the patch" },
  dryRun: { help: "change nothing" },
  output: { short: "o", value: "FILE", help: "write the result here; - is stdout" },
  directory: { short: "d", value: "DIR", help: "work in this directory" },
  forward: { short: "N", help: "skip a patch that is applied already" },
  force: { short: "f", help: "do not check for that" },
  batch: { short: "t" },
  fuzz: { short: "F", value: "N", help: "lines of context that may differ (2)" },
  ignoreWhitespace: { short: "l", help: "ignore changes in spacing" },
  backup: { short: "b", help: "keep the old file as FILE.orig" },
  suffix: { short: "z", value: "SUFFIX" },
  backupIfMismatch: {},
  noBackupIfMismatch: {},
  rejectFile: { short: "r", value: "FILE", help: "for hunks that fail (FILE.rej); - drops them" },
  removeEmptyFiles: { short: "E" },
  silent: { short: "s", long: ["silent", "quiet"], help: "report only failures" },
  verbose: {},
  binary: {},
  unified: { short: "u" },
  context: { short: "c" },
  normal: { short: "n" },
} as const satisfies OptionTable;

export type PatchInvocation = CommandInvocation<typeof patchOptions>;
