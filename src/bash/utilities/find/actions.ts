import { FileError } from "../../fs/errors.js";
import { baseName, directoryName } from "../../fs/paths.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { measure } from "../shared/files/metadata.js";
import { badUsage, tryTo } from "../shared/operands.js";
import { Batcher } from "../xargs/batcher.js";
import { compileFormat } from "./printf.js";
import type { FindSearch, Predicate, Primary } from "./search.js";

const listingFormat = "%9i %6k %M %3n %-8u %-8g %8s %Tb %Td %TH:%TM %p\n";

const print: Primary = ({ io }, name) => {
  const end = name === "-print0" ? "\0" : "\n";
  return ({ path }) => after(io.print(path + end), () => true);
};

const printFormatted: Primary = (search, name) => {
  const text = name === "-ls" ? listingFormat : search.next(name);
  const format = compileFormat(text, search);
  const { io } = search;
  if (!/%[^a-zA-Z%]*[sbk]/.test(text)) return (entry) => after(io.print(format(entry)), () => true);
  return (entry) =>
    after(measure(entry.node, io.budget), () => after(io.printAbout(entry.node, format(entry)), () => true));
};

const remove: Primary = (search) => {
  const { io } = search;
  return ({ path, node }) => {
    const removed = tryTo(io, "delete", path, () => {
      if (baseName(path) === ".") return;
      const own = io.fs.get(path, io.cwd, false);
      if (own === node && node.type === "directory" && node.entries.size > 0) throw new FileError("ENOTEMPTY", path);
      io.fs.remove(path, io.cwd);
    });
    return after(removed, (succeeded) => {
      if (!succeeded) search.status = 1;
      return succeeded;
    });
  };
};

/** Where a command runs for a path, and what it calls the file there. */
type Placer = (path: string) => { cwd: string | undefined; arg: string };

const execute: Primary = (search, name) => {
  const { io } = search;
  const { command, isBatch } = readCommand(search, name);
  const place: Placer = (path) =>
    name === "-exec"
      ? { cwd: undefined, arg: path }
      : { cwd: io.fs.realPath(directoryName(path), io.cwd), arg: `./${baseName(path)}` };
  if (isBatch) return executeInBatches(search, command, place);
  const batcher = new Batcher(command, { placeholder: "{}" }, io.budget);
  return async ({ path }) => {
    const { cwd, arg } = place(path);
    return (await io.process.spawn(batcher.add(arg).flat(), { cwd })) === 0;
  };
};

function readCommand(search: FindSearch, name: string): { command: string[]; isBatch: boolean } {
  const command: string[] = [];
  for (;;) {
    const isBatch = search.peek() === "+" && command.at(-1)?.includes("{}") === true;
    if (search.peek() === undefined || (search.peek() === ";" && command.length === 0)) {
      throw badUsage(`missing argument to ${name}`, `Nothing was done. End the command with {} \\; or {} +`);
    }
    const word = search.next(name);
    if (word === ";") return { command, isBatch: false };
    if (!isBatch) command.push(word);
    else if (command.pop() === "{}" && !command.some((arg) => arg.includes("{}"))) return { command, isBatch };
    else
      throw badUsage(`${name} ... + takes one {}, by itself at the end`, "Nothing was done. End it with \\; instead.");
  }
}

function executeInBatches(search: FindSearch, command: string[], place: Placer): Predicate {
  const batcher = new Batcher(command, {}, search.io.budget);
  let directory: string | undefined;
  const runBatch = async (argv: string[]): Promise<void> => {
    if ((await search.io.process.spawn(argv, { cwd: directory })) !== 0) search.status = 1;
  };
  const flush = (): Maybe<void> => (batcher.isEmpty ? undefined : runBatch(batcher.take()));
  search.finishers.push(flush);
  return ({ path }) => {
    const { cwd, arg } = place(path);
    return after(cwd === directory ? undefined : flush(), () => {
      directory = cwd;
      return after(each(batcher.add(arg), runBatch), () => true);
    });
  };
}

/** With any of these in the expression, nothing is printed by default. */
export const actions: Record<string, Primary> = {
  "-print -print0": print,
  "-printf -ls": printFormatted,
  "-delete": remove,
  "-exec -execdir": execute,
};
