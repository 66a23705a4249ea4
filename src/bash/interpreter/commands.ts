import type { Command } from "../command/command.js";
import { FileError } from "../fs/errors.js";
import { ShellError } from "../runtime/errors.js";
import { after, attempt, type Maybe } from "../runtime/maybe.js";
import { findUtility, isUtility, utilityNames } from "../utilities/index.js";
import { builtins } from "./builtins/index.js";
import { scriptFileCommand } from "./builtins/shells.js";
import { executable, isFileWith, searchPath } from "./search-path.js";
import type { ShellProcess } from "./shell.js";
import { substituteFor } from "./substitutes.js";

const systemFolder = /^\/(usr\/(local\/)?)?bin\//;

export const shellCommandNames: readonly string[] = [...new Set([...builtins.keys(), ...utilityNames])];

/** A builtin or utility. */
export function findShellCommand(name: string): Maybe<Command> | undefined {
  return builtins.get(name) ?? findUtility(name);
}

/** What is neither a function nor a builtin: a utility, a tool or a script file. */
export function findProgram(sh: ShellProcess, name: string): Maybe<Command | undefined> {
  if (!name.includes("/")) {
    return findUtility(name) ?? after(findProvided(sh, name), (provided) => provided ?? scriptOnPath(sh, name));
  }
  const node = sh.fs.find(name, sh.cwd);
  if (!node)
    return systemFolder.test(name) ? findInstalled(sh, name.replace(systemFolder, "")) : findProvided(sh, name);
  if (node.type === "directory") throw new ShellError("Is a directory", { exitCode: 126 });
  if (!(node.mode & executable))
    throw new ShellError("Permission denied", { exitCode: 126, hint: `Try: bash ${name}` });
  return scriptFileCommand(name);
}

function findInstalled(sh: ShellProcess, name: string): Maybe<Command | undefined> {
  return findShellCommand(name) ?? findProvided(sh, name);
}

function findProvided(sh: ShellProcess, name: string): Maybe<Command | undefined> {
  return name === "" ? undefined : sh.run.commands.find(name, sh.budget);
}

function scriptOnPath(sh: ShellProcess, name: string): Command | undefined {
  const path = searchPath(sh, name, executable);
  return path === undefined ? undefined : scriptFileCommand(path);
}

/** Builtins of ours that are also programs on a real system. */
const alsoPrograms: ReadonlySet<string> = new Set(["bash", "sh", "test", "[", "true", "false", "pwd", "kill", "nohup"]);

/** The path that `which` and `type` show. */
export function locateProgram(sh: ShellProcess, name: string): Maybe<string | undefined> {
  if (isFileWith(sh, name, executable) && name.includes("/")) return name;
  if (isUtility(name) || alsoPrograms.has(name)) return `/usr/bin/${name}`;
  const provided = attempt(
    () => findProvided(sh, name),
    (error) => {
      if (!(error instanceof ShellError)) throw error;
      return undefined;
    },
  );
  return after(provided, (command) => (command ? `/usr/bin/${command.name}` : searchPath(sh, name, executable)));
}

export function notFound(sh: ShellProcess, name: string): Maybe<never> {
  const fail = (hint: string): never => {
    throw new ShellError("command not found", { exitCode: 127, hint });
  };
  const substitute = substituteFor(name.replace(systemFolder, ""));
  if (substitute) return after(sh.run.commands.hintForMissing(name, [], substitute), fail);
  if (name.includes("/")) throw new ShellError(new FileError("ENOENT", name).reason, { exitCode: 127 });
  if (sh.parent?.functions.has(name) || sh.parent?.parent?.functions.has(name)) {
    return fail(`A child process sees a function only this way: export -f ${name}; ... bash -c '${name} "$@"' _ ARGS`);
  }

  if (name.endsWith("\r")) return fail("The line ends in CRLF, and bash needs LF.");
  return after(sh.run.commands.hintForMissing(name, [...sh.functions.keys(), ...shellCommandNames]), fail);
}
