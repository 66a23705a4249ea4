import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { FsNode } from "../fs/nodes.js";
import { lengthOf } from "../fs/nodes.js";
import { after } from "../runtime/maybe.js";
import { decodeEscapes } from "../text/escapes.js";
import { strftime } from "./date/strftime.js";
import { checkFormat, fieldStyle, padField } from "./shared/files/fields.js";
import { blockSize, diskUsageOf, inodeOf, linkCountOf, measure, owner, sizeOf } from "./shared/files/metadata.js";
import { modeText } from "./shared/files/mode.js";
import { badUsage, eachOperand, quoted, requireOperands } from "./shared/operands.js";

const kinds: Record<FsNode["type"], [name: string, bits: number]> = {
  file: ["regular file", 0x8000],
  directory: ["directory", 0x4000],
  symlink: ["symbolic link", 0xa000],
  device: ["character special file", 0x2000],
};

const fields: Record<string, (node: FsNode, path: string) => string | number> = {
  a: (node) => Number(node.mode.toString(8)),
  A: modeText,
  b: (node) => diskUsageOf(node) / 512,
  B: () => 512,
  f: (node) => (kinds[node.type][1] | node.mode).toString(16),
  F: (node) => (node.type === "file" && lengthOf(node) === 0 ? "regular empty file" : kinds[node.type][0]),
  g: () => owner.id,
  G: () => owner.name,
  h: linkCountOf,
  i: inodeOf,
  n: (_, path) => path,
  N: (node, path) => quoted(path) + (node.type === "symlink" ? ` -> ${quoted(node.target)}` : ""),
  o: () => blockSize,
  s: sizeOf,
  u: () => owner.id,
  U: () => owner.name,
  "%": () => "%",
};

const directive = new RegExp(`%${fieldStyle}(.)`, "gs");
const defaultFormat = `  File: %n
  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F
Access: (%04a/%A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)
Modify: %y`;

export const stat: Command = defineCommand({
  name: "stat",
  summary: "Show a file's size, type, mode and time",
  operands: "FILE...",
  options: {
    format: { short: "c", value: "FORMAT", help: "print this, and a newline" },
    printf: { value: "FORMAT", help: "print this, with backslash escapes" },
    dereference: { short: "L", help: "follow links" },
  },
  notes: "%n name, %s bytes, %F type, %a %A mode, %y %Y modification time",
  run({ options, operands, io }) {
    requireOperands(operands, io);
    const typed = options.printf ?? `${options.format ?? defaultFormat}\n`;
    checkFormat(typed);
    const format = options.printf === undefined ? typed : decodeEscapes(typed, "format").text;
    const showsSize = /%[^a-zA-Z%]*[sbF]/.test(format);
    return eachOperand(io, "stat", operands, (path) => {
      const node = io.fs.get(path, io.cwd, options.dereference === true);
      return after(measure(node, io.budget), () => {
        const text = describe(io, format, node, path);
        return showsSize ? io.printAbout(node, text) : io.print(text);
      });
    });
  },
});

function describe(io: Context, format: string, node: FsNode, path: string): string {
  const time = (timeFormat: string): string => strftime(timeFormat, node.mtime, io.process.getEnv("TZ"));
  const values = new Map<string, string | number>();
  return format.replace(directive, (whole, flags: string, width?: string, precision?: string, letter = "") => {
    if (letter === "\n") return whole;
    if ("WXYZ".includes(letter)) {
      return padField(
        time(precision === undefined || precision === "0" ? "%s" : `%s.%${precision}N`),
        flags,
        width,
        true,
      );
    }
    const value = values.get(letter) ?? ("wxyz".includes(letter) ? time("%F %T.%N %z") : fields[letter]?.(node, path));
    if (value === undefined) throw badUsage(`unsupported directive %${letter}`, "See stat --help.");
    values.set(letter, value);
    if (typeof value === "string") return padField(value.slice(0, Number(precision ?? Infinity)), flags, width, false);
    return padField(`${letter === "a" && flags.includes("#") ? "0" : ""}${value}`, flags, width, true);
  });
}
