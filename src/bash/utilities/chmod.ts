import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { type WalkEntry, walkTree } from "../fs/walk.js";
import type { Maybe } from "../runtime/maybe.js";
import { type ModeChange, parseMode, permissionText } from "./shared/files/mode.js";
import { eachOperand, quoted, requireOperands } from "./shared/operands.js";

const shown = (mode: number): string => `${mode.toString(8).padStart(4, "0")} (${permissionText(mode)})`;

export const chmod: Command = defineCommand({
  name: "chmod",
  summary: "Change permissions (only the execute bit is enforced)",
  operands: "MODE FILE...",
  options: {
    recursive: { short: "R", help: "change directories with their contents" },
    verbose: { short: "v", help: "report every file" },
    changes: { short: "c", help: "report changes" },
    reference: { value: "FILE", help: "use this file's mode" },
    quiet: { short: "f", long: ["quiet", "silent"] },
    mode: { value: "MODE" },
  },
  notes: "MODE is octal, or like u+x,go-w.",
  // In `chmod -x FILE`, what looks like an option is the mode.
  rewriteArguments(args) {
    const at = args.findIndex((arg) => arg === "--" || /^-[rwxXst]/.test(arg));
    return at < 0 || args[at] === "--" ? args : args.with(at, `--mode=${args[at]}`);
  },
  run({ options, operands, io }) {
    const { fs, cwd } = io;
    const reference = options.reference === undefined ? undefined : fs.get(options.reference, cwd).mode;
    const mode = reference?.toString(8) ?? options.mode ?? operands.shift();
    requireOperands(operands, io);
    const change: ModeChange = parseMode(mode as string);
    const apply = ({ path, node }: WalkEntry): Maybe<void> => {
      if (node.type === "symlink") return undefined;
      const before = node.mode;
      fs.setMetadata(node, { mode: change(before, node.type === "directory") });
      if (node.mode !== before && (options.verbose || options.changes)) {
        return io.print(`mode of ${quoted(path)} changed from ${shown(before)} to ${shown(node.mode)}\n`);
      }
      if (options.verbose) return io.print(`mode of ${quoted(path)} retained as ${shown(before)}\n`);
    };
    return eachOperand(io, "access", operands, (path) => {
      if (options.quiet && !fs.find(path, cwd)) return false;
      const node = fs.get(path, cwd);
      return options.recursive
        ? walkTree(io, path, { follow: "start", enter: apply })
        : apply({ path, node, depth: 0 });
    });
  },
});
