import type { Command } from "../../command/command.js";
import { FileError } from "../../fs/errors.js";
import { home, isWithin, resolvePath } from "../../fs/paths.js";
import { ShellError } from "../../runtime/errors.js";
import type { ShellProcess } from "../shell.js";
import { getScalar, setScalar } from "../variables/access.js";
import { defineBuiltin, printed } from "./define.js";

function changeDirectory(sh: ShellProcess, path: string, physical = false): void {
  const logical = resolvePath(sh.cwd, path);
  const node = sh.fs.find(logical);
  if (node?.type !== "directory") throw new FileError(node ? "ENOTDIR" : "ENOENT", path);
  setScalar(sh, "OLDPWD", sh.cwd);
  sh.cwd = physical ? sh.fs.realPath(logical) : logical;
  setScalar(sh, "PWD", sh.cwd);
}

function stackLine(sh: ShellProcess): string {
  const abbreviated = (path: string): string => (isWithin(path, home) ? `~${path.slice(home.length)}` : path);
  return [sh.cwd, ...sh.directoryStack].map(abbreviated).join(" ");
}

function onlyOperand(operands: readonly string[]): string | undefined {
  if (operands.length > 1) throw new ShellError("too many arguments", { hint: "Quote a name that has spaces." });
  return operands[0];
}

function refuseOperands(operands: readonly string[]): void {
  if (operands.length > 0) throw new ShellError("operands are not supported");
}

const linkOptions = { P: { short: "P", help: "resolve symbolic links" }, L: { short: "L" } } as const;

export const directoryBuiltins: Command[] = [
  defineBuiltin({
    name: "cd",
    summary: "Change the directory",
    operands: "[DIRECTORY | -]",
    options: linkOptions,
    run(sh, { options, operands, io }) {
      const operand = onlyOperand(operands);
      const variable = operand === undefined ? "HOME" : operand === "-" ? "OLDPWD" : undefined;
      const path = variable ? getScalar(sh, variable) : operand;
      if (path === undefined) throw new ShellError(`${variable} not set`);
      changeDirectory(sh, path, options.P);
      return operand === "-" ? printed(io, [sh.cwd]) : 0;
    },
  }),
  defineBuiltin({
    name: "pwd",
    summary: "Print the directory",
    options: linkOptions,
    run: (sh, { options, io }) => printed(io, [options.P ? sh.fs.realPath(sh.cwd) : sh.cwd]),
  }),
  defineBuiltin({
    name: "pushd",
    summary: "Change the directory and remember the old one",
    operands: "[DIRECTORY]",
    options: {},
    run(sh, { operands, io }) {
      const operand = onlyOperand(operands);
      const [path, ...rest] = operand === undefined ? sh.directoryStack : [operand, ...sh.directoryStack];
      if (path === undefined) throw new ShellError("no other directory");
      const old = sh.cwd;
      changeDirectory(sh, path);
      sh.directoryStack = [old, ...rest];
      return printed(io, [stackLine(sh)]);
    },
  }),
  defineBuiltin({
    name: "popd",
    summary: "Go back to the directory before pushd",
    options: {},
    run(sh, { operands, io }) {
      const [path, ...rest] = sh.directoryStack;
      refuseOperands(operands);
      if (path === undefined) throw new ShellError("directory stack empty");
      changeDirectory(sh, path);
      sh.directoryStack = rest;
      return printed(io, [stackLine(sh)]);
    },
  }),
  defineBuiltin({
    name: "dirs",
    summary: "Print the directories that pushd remembers",
    options: {},
    run(sh, { operands, io }) {
      refuseOperands(operands);
      return printed(io, [stackLine(sh)]);
    },
  }),
];
