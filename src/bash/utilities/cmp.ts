import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import { readChunk } from "../io/reading.js";
import type { Input } from "../io/streams.js";
import { ShellError, UsageError } from "../runtime/errors.js";
import { byteInput } from "./shared/byte-reading.js";
import { caretNotation, countOf } from "./shared/byte-strings.js";
import { sizeOf } from "./shared/files/metadata.js";
import { parseOffset } from "./shared/flag-values.js";
import { refuseExtraOperands } from "./shared/operands.js";
import { takeFirst } from "./shared/portions.js";

const [same, different, trouble] = [0, 1, 2];
/** The digits of the largest offset, which GNU makes room for when it knows no size. */
const widestOffset = 19;

interface Request {
  paths: [string, string];
  skips: number[];
  limit: number;
  mode: "first" | "all" | "silent";
  showBytes: boolean;
}

export const cmp: Command = defineCommand({
  name: "cmp",
  summary: "Compare two files byte by byte",
  operands: "FILE1 [FILE2]",
  options: {
    silent: { short: "s", long: ["silent", "quiet"], help: "print nothing" },
    verbose: { short: "l", help: "list every differing byte" },
    printBytes: { short: "b", help: "show the differing bytes" },
    bytes: { short: "n", value: "N", help: "compare at most N bytes" },
    ignoreInitial: { short: "i", value: "N[:M]", help: "skip the first bytes" },
  },
  notes: "Exits with 0 if they are the same, 1 if they differ, 2 on trouble.",
  errorExitCode: trouble,
  async run({ options, operands, io }) {
    try {
      const [left, right = "-", ...skipOperands] = operands;
      if (left === undefined) throw new UsageError("missing operand", { hint: "Try: cmp FILE1 FILE2" });
      refuseExtraOperands(operands, io, 4);
      const [first = "0", second = first] = options.ignoreInitial?.split(":") ?? [];
      return await compare(io, {
        paths: [left, right],
        skips: [skipOperands[0] ?? first, skipOperands[1] ?? second].map((text) => parseOffset(text, "skip")),
        limit: options.bytes === undefined ? Number.POSITIVE_INFINITY : parseOffset(options.bytes, "number of bytes"),
        mode: options.silent ? "silent" : options.verbose ? "all" : "first",
        showBytes: !!options.printBytes,
      });
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
      if (!options.silent || error instanceof UsageError) await io.printError(error.report(io.name));
      return trouble;
    }
  },
});

async function compare(io: Context, request: Request): Promise<number> {
  const { paths, skips, limit, mode, showBytes } = request;
  const inputs = paths.map((path) => io.openInput(path));
  if (paths[0] === paths[1] && skips[0] === skips[1]) return same;
  for (const [index, input] of inputs.entries())
    await takeFirst(io, input, { count: skips[index] as number, terminator: undefined }, () => {});
  const [left, right] = inputs.map(byteInput) as [Input, Input];
  const width = mode === "all" ? offsetWidth(io, request) : 0;
  let status = same;
  let newlines = 0;
  let lastByte = "";
  for (let offset = 0; offset < limit; ) {
    const [a = "", b = ""] = [await readChunk(left, io.budget), await readChunk(right, io.budget)];
    if (a === "" && b === "") break;
    const length = Math.min(a.length, b.length, limit - offset);
    if (length === 0) {
      const line = mode === "all" ? "" : lastByte === "\n" ? `, line ${newlines}` : `, in line ${newlines + 1}`;
      const place = offset === 0 ? "which is empty" : `after byte ${offset}${line}`;
      if (mode !== "silent") await io.warn(`EOF on ${paths[a === "" ? 0 : 1]} ${place}`);
      return different;
    }
    let listing = "";
    for (let at = a === b ? length : 0; at < length; at++) {
      if (a.charCodeAt(at) === b.charCodeAt(at)) continue;
      if (mode === "silent") return different;
      if (mode === "first") {
        const place = `byte ${offset + at + 1}, line ${newlines + countOf(a.slice(0, at), "\n") + 1}`;
        await io.print(`${paths.join(" ")} differ: ${place}${showBytes ? ` is ${bytePair(a, b, at, 0)}` : ""}\n`);
        return different;
      }
      listing += `${String(offset + at + 1).padStart(width)} ${bytePair(a, b, at, showBytes ? 4 : undefined)}\n`;
      status = different;
    }
    await io.print(listing);
    newlines += countOf(a.slice(0, length), "\n");
    lastByte = a.charAt(length - 1);
    offset += length;
    left.unread(a.slice(length));
    right.unread(b.slice(length));
  }
  return status;
}

function offsetWidth(io: Context, { paths, skips, limit }: Request): number {
  const sizes = paths.map((path, index) => {
    const node = io.fs.find(path, io.cwd);
    return node?.type === "file" ? sizeOf(node) - (skips[index] as number) : Number.POSITIVE_INFINITY;
  });
  const largest = Math.min(limit, ...sizes);
  return Number.isFinite(largest) ? String(largest).length : widestOffset;
}

/** The two bytes in octal; with `nameWidth`, each followed by its name. */
function bytePair(a: string, b: string, at: number, nameWidth: number | undefined): string {
  const describe = (char: string, width = 0): string =>
    char.charCodeAt(0).toString(8).padStart(3) +
    (nameWidth === undefined ? "" : ` ${caretNotation(char).padEnd(width)}`);
  return `${describe(a.charAt(at), nameWidth)} ${describe(b.charAt(at))}`;
}
