import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { FileError } from "../../fs/errors.js";
import { readChunk } from "../../io/reading.js";
import type { Input } from "../../io/streams.js";
import { displayWidth } from "../../text/display-width.js";
import { toBytes } from "../../text/text.js";
import { expandedInput, isGzip } from "../archives/streams.js";
import { tryOpen } from "../shared/input-files.js";
import { requireOperands } from "../shared/operands.js";
import { binaryKind, type Kind } from "./binary-kinds.js";
import { textKind } from "./text-kinds.js";

/** Only the start of a longer file is looked at. */
const sampleSize = 1024 * 1024;

export const file: Command = defineCommand({
  name: "file",
  summary: "Tell what kind of data each file holds",
  operands: "FILE...",
  options: {
    brief: { short: "b", help: "without the name" },
    mime: { short: "i", help: "the media type and encoding" },
    mimeType: { help: "the media type" },
    mimeEncoding: { help: "the encoding" },
    dereference: { short: "L", help: "follow links" },
    uncompress: { short: "z", help: "look inside gzip files" },
    noDereference: { short: "h" },
    noPad: { short: "N" },
    separator: { short: "F", value: "TEXT" },
    E: { short: "E", help: "fail if a file is missing" },
  },
  async run({ options, operands, io }) {
    requireOperands(operands, io);
    const width = operands.reduce((most, path) => Math.max(most, displayWidth(path)), 0);
    let status = 0;
    for (const path of operands) {
      const kind = await kindAt(io, path, options.dereference === true, options.uncompress === true);
      let answer: string;
      if (kind instanceof FileError) {
        answer = `${options.E ? "ERROR: cannot stat" : "cannot open"} \`${path}' (${kind.reason})`;
        if (options.E) status = 1;
      } else {
        const { description, type, encoding = "binary" } = kind;
        const showsBoth = options.mime || (options.mimeType && options.mimeEncoding);
        answer = showsBoth
          ? `${type}; charset=${encoding}`
          : options.mimeType
            ? type
            : options.mimeEncoding
              ? encoding
              : description;
      }
      const padding = " ".repeat(options.noPad ? 1 : width - displayWidth(path) + 1);
      await io.print(
        `${options.brief ? "" : (path === "-" ? "/dev/stdin" : path) + (options.separator ?? ":") + padding}${answer}\n`,
      );
    }
    return status;
  },
});

async function kindAt(
  io: Context,
  path: string,
  followsLink: boolean,
  looksInside: boolean,
): Promise<Kind | FileError> {
  const node = path === "-" ? undefined : io.fs.find(path, io.cwd, followsLink);
  if (node?.type === "directory")
    return { description: node.mode & 0o1000 ? "sticky, directory" : "directory", type: "inode/directory" };
  if (node?.type === "device" && node.name !== "stdin")
    return { description: "character special", type: "inode/chardevice" };
  if (node?.type === "symlink") {
    return {
      description: `${io.fs.find(path, io.cwd) ? "" : "broken "}symbolic link to ${node.target}`,
      type: "inode/symlink",
    };
  }
  const input = tryOpen(io, path);
  if (input instanceof FileError) return input;
  const bytes = await readSample(io, input);
  if (bytes.length === 0) return { description: "empty", type: node ? "inode/x-empty" : "application/x-empty" };
  const inner =
    looksInside && isGzip(bytes) && path !== "-" && (await readSample(io, expandedInput(io, io.openInput(path), path)));
  // A gzip file's size is at its end, which file reads only where it can seek.
  const outer = kindOf(bytes, node?.type === "file" && !inner);
  if (!inner) return outer;
  const kind = kindOf(inner, false);
  return { ...kind, description: `${kind.description} (${outer.description})` };
}

function kindOf(bytes: Buffer, canSeek: boolean): Kind {
  const unknown = {
    description: bytes.length === 1 ? "very short file (no magic)" : "data",
    type: "application/octet-stream",
  };
  const isWhole = bytes.length < sampleSize;
  return binaryKind(bytes, isWhole && canSeek) ?? (bytes.length > 1 ? textKind(bytes, isWhole) : undefined) ?? unknown;
}

async function readSample(io: Context, input: Input): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let size = 0; size < sampleSize; ) {
    const chunk = await readChunk(input, io.budget);
    if (chunk === undefined) break;
    const piece = toBytes(chunk);
    pieces.push(piece);
    size += piece.length;
  }
  return Buffer.concat(pieces);
}
