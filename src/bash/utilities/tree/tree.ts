import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { collect } from "./collect.js";
import { treeOptions } from "./options.js";
import { TreePrinter } from "./printer.js";

export const tree: Command = defineCommand({
  name: "tree",
  summary: "Show the files under a directory as a tree",
  operands: "[DIRECTORY]...",
  options: treeOptions,
  async run(invocation) {
    const { options, operands, io } = invocation;
    const printer = new TreePrinter(invocation);
    const paths = operands.length > 0 ? operands : ["."];
    let status = 0;
    if (options.J) await printer.write(`[${printer.newline}`);
    for (const [index, path] of paths.entries()) {
      const node = io.fs.find(path, io.cwd);
      if (node?.type === "directory") await printer.root(await collect(invocation, path), index === paths.length - 1);
      else {
        await printer.unreadable(path, node !== undefined, index === paths.length - 1);
        if (!node) status = 2;
      }
    }
    await printer.report();
    return status;
  },
});
