import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { directoryName, joinPath } from "../fs/paths.js";
import type { FollowLinks } from "../fs/walk.js";
import { Copier } from "./shared/files/copy.js";
import { planTargets, targetOptions } from "./shared/files/targets.js";
import { parseChoice } from "./shared/flag-values.js";
import { badUsage, eachOperand } from "./shared/operands.js";

const linkRules: Record<string, FollowLinks> = {
  archive: "never",
  keepLinks: "never",
  dereference: "always",
  H: "start",
};
const attributes = ["mode", "timestamps", "ownership", "links", "xattr", "all"] as const;

export const cp: Command = defineCommand({
  name: "cp",
  summary: "Copy files and directories",
  operands: "SOURCE... DEST",
  options: {
    recursive: { short: "rR", help: "copy directories" },
    archive: { short: "a", help: "as -rpP" },
    p: { short: "p", help: "keep mode and time" },
    preserve: { value: "LIST", optional: true },
    noClobber: { short: "n", help: "keep existing files" },
    update: { short: "u", help: "replace only older files" },
    dereference: { short: "L", help: "follow links" },
    keepLinks: { short: "Pd", long: ["no-dereference"], help: "copy links as links" },
    H: { short: "H", long: [] },
    parents: { help: "repeat the source's directories under DEST" },
    force: { short: "f" },
    removeDestination: {},
    ...targetOptions,
  },
  run({ options, operands, sequence, io }) {
    const { sources, directory, targetOf } = planTargets(io, operands, options);
    if (options.parents && !directory) throw badUsage("with --parents, the destination must be a directory");
    const recursive = options.recursive || options.archive;
    const list = options.p || options.archive || options.preserve === "" ? "all" : options.preserve;
    const kept = list?.split(",").map((name) => parseChoice(name, "--preserve", attributes)) ?? [];
    const linkRule = sequence.map(([key]) => linkRules[key]).findLast(Boolean);
    const copier = new Copier(io, {
      ...options,
      recursive,
      follow: linkRule ?? (recursive ? "never" : "always"),
      keepsMode: kept.includes("all") || kept.includes("mode"),
      keepsTime: kept.includes("all") || kept.includes("timestamps"),
    });
    return eachOperand(io, "stat", sources, (source) => {
      if (!options.parents || !directory) return copier.copy(source, targetOf(source));
      const target = joinPath(directory, source);
      io.fs.get(source, io.cwd, false);
      io.fs.makeDirectories(directoryName(target), io.cwd);
      return copier.copy(source, target);
    });
  },
});
