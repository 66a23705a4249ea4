import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { FileError } from "../../fs/errors.js";
import type { DirectoryNode, FsNode } from "../../fs/nodes.js";
import { joinPath } from "../../fs/paths.js";
import { sortedNames, walkTree } from "../../fs/walk.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { compareText } from "../../text/text.js";
import { anyGlob } from "../shared/files/globs.js";
import { measure } from "../shared/files/metadata.js";
import { eachOperand } from "../shared/operands.js";
import { LsPrinter } from "./format.js";
import { isLong, type Listed, type LsOptions, lsOptions } from "./options.js";
import { arranger } from "./order.js";

export const ls: Command = defineCommand({
  name: "ls",
  summary: "List files, one on each line",
  operands: "[FILE]...",
  options: lsOptions,
  usageExitCode: 2,
  async run({ options, operands, sequence, io }) {
    const printer = new LsPrinter(io, options);
    const arrange = arranger(options, sequence, io.budget);
    const files: Listed[] = [];
    const directories: Listed[] = [];
    const paths = operands.length > 0 ? await sortInTurns(operands, compareText, io.budget) : ["."];
    let status = await eachOperand(io, "access", paths, (path) => {
      const node = operandNode(io, path, options);
      return addEntry(io, node.type === "directory" && !options.directory ? directories : files, path, path, node);
    });
    await printer.print(await arrange(files), false);

    let separator = files.length > 0 ? "\n" : "";
    let subdirectories: string[] = [];
    for (const directory of await arrange(directories)) {
      await walkTree(io, directory.path, {
        follow: options.dereference ? "always" : "start",
        async enter({ path, node }) {
          if (node.type !== "directory") return;
          if (operands.length > 1 || options.recursive) await io.print(`${separator}${path}:\n`);
          separator = "\n";
          const listed = await contents(io, path, node, options).catch(async (error: unknown) => {
            if (!(error instanceof FileError)) throw error;
            await io.passOver(new FileError(error.code, path));
            return [];
          });
          const entries = await arrange(listed);
          await printer.print(entries, true);
          subdirectories = entries.filter((entry) => entry.node.type === "directory").map(({ name }) => name);
        },
        names: () => (options.recursive ? subdirectories : []),
        loop({ path }) {
          status = 1;
          return io.warn(`${path}: not listing already-listed directory`);
        },
      });
    }
    return status * 2;
  },
});

/** A link to a directory is listed as that directory, unless the options show links. */
function operandNode({ fs, cwd }: Context, path: string, options: LsOptions): FsNode {
  const target = options.directory || options.classify || isLong(options) ? undefined : fs.find(path, cwd);
  return target?.type === "directory" ? target : fs.get(path, cwd, options.dereference === true);
}

function addEntry(io: Context, entries: Listed[], name: string, path: string, node: FsNode): Maybe<void> {
  return after(measure(node, io.budget), (size) => {
    entries.push({ name, path, node, size });
  });
}

async function contents(io: Context, path: string, directory: DirectoryNode, options: LsOptions): Promise<Listed[]> {
  const isIgnored = anyGlob(options.ignore, io.budget);
  const names = (await sortedNames(directory, io.budget)).filter(
    (name) => options.all || options.almostAll || !name.startsWith("."),
  );
  if (options.all && !options.almostAll) {
    for (const dots of [".", ".."]) names.splice(names.findLastIndex((name) => name < dots) + 1, 0, dots);
  }
  const entries: Listed[] = [];
  await each(names, (name) =>
    after(isIgnored(name), (ignored) => {
      const childPath = joinPath(path, name);
      const own = directory.entries.get(name);
      const node = own && !options.dereference ? own : (io.fs.find(childPath, io.cwd) ?? own);
      return ignored || !node ? io.budget.spend(1) : addEntry(io, entries, name, childPath, node);
    }),
  );
  return entries;
}
