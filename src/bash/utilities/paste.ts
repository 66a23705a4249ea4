import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { ShellError } from "../runtime/errors.js";
import { controlEscapes } from "../text/escapes.js";
import { toByteString } from "../text/text.js";
import { byteLines } from "./shared/byte-reading.js";
import { ByteWriter } from "./shared/byte-writer.js";
import { terminatorOf, zeroTerminated } from "./shared/flag-values.js";
import { orStdin } from "./shared/input-files.js";
import { LineReader } from "./shared/line-reader.js";

/** The delimiter that follows the item with this index. */
type Delimiters = (index: number) => string;

const longestList = 64 * 1024;

export const paste: Command = defineCommand({
  name: "paste",
  summary: "Put the lines of files side by side",
  operands: "[FILE]...",
  options: {
    delimiters: { short: "d", value: "LIST", help: "single characters, used in turn (tab)" },
    serial: { short: "s", help: "join each file into one line" },
    zeroTerminated,
  },
  run({ options, operands, io }) {
    const delimiters = parseDelimiters(options.delimiters ?? "\t");
    return (options.serial ? pasteSerially : pasteSideBySide)(io, operands, delimiters, terminatorOf(options));
  },
});

function parseDelimiters(source: string): Delimiters {
  if (source.length > longestList) throw new ShellError(`the delimiter list is longer than ${longestList} characters`);
  const list = (toByteString(source).match(/\\?.|^$/gs) ?? []).map((item) => {
    if (item === "\\") throw new ShellError("the delimiter list ends with an unescaped backslash");
    if (item.length < 2) return item;
    const letter = item.charAt(1);
    return letter === "0" ? "" : (/[bfnrtv]/.test(letter) && controlEscapes[letter]) || letter;
  });
  return (index) => list[index % list.length] as string;
}

function pasteSerially(io: Context, paths: string[], delimiter: Delimiters, terminator: string): Promise<number> {
  const writer = new ByteWriter(io);
  return io.eachInput(paths, async (input) => {
    let count = 0;
    for await (const lines of byteLines(io, input, terminator)) {
      await writer.writeEach(lines, (line) => (count++ === 0 ? line : delimiter(count - 2) + line));
    }
    await io.print(terminator);
  });
}

async function pasteSideBySide(
  io: Context,
  paths: string[],
  delimiter: Delimiters,
  terminator: string,
): Promise<number> {
  const writer = new ByteWriter(io);
  const open = (path: string): LineReader => new LineReader(io, io.openInput(path), terminator, writer);
  let stdin: LineReader | undefined;
  const readers = orStdin(paths).map((path) => {
    if (path !== "-") return open(path);
    stdin ??= open(path);
    return stdin;
  });
  for (;;) {
    let row = "";
    let found = false;
    for (let index = 0; index < readers.length; index++) {
      const next = readers[index]?.next();
      const line = next instanceof Promise ? await next : next;
      found ||= line !== undefined;
      row += (line ?? "") + (index < readers.length - 1 ? delimiter(index) : terminator);
      io.budget.checkSize(row.length);
    }
    if (!found) break;
    const pause = writer.write(row);
    if (pause) await pause;
  }
  await writer.flush();
  return 0;
}
