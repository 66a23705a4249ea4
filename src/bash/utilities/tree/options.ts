import type { CommandInvocation } from "../../command/define.js";
import type { OptionTable } from "../../command/options.js";

export const treeOptions = {
  a: { short: "a", help: "show hidden files" },
  d: { short: "d", help: "directories only" },
  L: { short: "L", value: "N", help: "at most N levels" },
  P: { short: "P", value: "GLOB", repeat: true, help: "only these files; A|B for either" },
  I: { short: "I", value: "GLOB", repeat: true, help: "leave these out" },
  ignoreCase: {},
  gitignore: { help: "obey .gitignore" },
  prune: { help: "leave out empty directories" },
  f: { short: "f", help: "whole paths" },
  i: { short: "i", help: "no indentation" },
  F: { short: "F", help: "mark directories with /" },
  s: { short: "s", help: "sizes" },
  h: { short: "h", help: "sizes, as in 4.0K" },
  du: { help: "a directory's size includes its contents" },
  p: { short: "p", help: "permissions" },
  D: { short: "D", help: "times" },
  timefmt: { value: "FORMAT" },
  dirsfirst: { help: "directories first" },
  filesfirst: {},
  t: { short: "t", help: "sort by time" },
  sort: { value: "name|size|mtime" },
  r: { short: "r", help: "reverse the order" },
  J: { short: "J", help: "JSON" },
  noreport: { help: "no counts at the end" },
  charset: { value: "ascii" },
  o: { short: "o", value: "FILE" },
  n: { short: "n" },
  N: { short: "N" },
} as const satisfies OptionTable;

export type TreeInvocation = CommandInvocation<typeof treeOptions>;
