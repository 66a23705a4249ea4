import { createHash } from "node:crypto";
import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { OptionValues } from "../command/options.js";
import { FileError } from "../fs/errors.js";
import type { Input } from "../io/streams.js";
import { fromByteString, toBytes } from "../text/text.js";
import { byteLines } from "./shared/byte-reading.js";
import { tryOpen } from "./shared/input-files.js";
import { searchable } from "./shared/split-fields.js";

const table = {
  check: { short: "c", help: "check the sums listed in the files" },
  quiet: { help: "with -c, print only failures" },
  status: { help: "with -c, print nothing" },
  ignoreMissing: { help: "with -c, skip missing files" },
  strict: {},
  tag: { help: "print NAME (FILE) = SUM" },
  binary: { short: "b" },
  text: { short: "t" },
  zero: { short: "z" },
} as const;

type ChecksumOptions = OptionValues<typeof table>;

const escapes: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r" };

export const md5sum: Command = checksumCommand("md5");
export const sha1sum: Command = checksumCommand("sha1");
export const sha256sum: Command = checksumCommand("sha256");
export const sha384sum: Command = checksumCommand("sha384");
export const sha512sum: Command = checksumCommand("sha512");

function checksumCommand(algorithm: string): Command {
  const title = algorithm.toUpperCase();
  return defineCommand({
    name: `${algorithm}sum`,
    summary: `Print or check ${title} sums`,
    operands: "[FILE]...",
    options: table,
    async run({ options, operands, io }) {
      let passed = true;
      const status = await io.eachInput(operands, async (input, path) => {
        if (options.check) {
          passed = (await checkList(io, input, path, algorithm, options)) && passed;
          return;
        }
        const sum = await digest(io, input, algorithm);
        const name = options.zero ? path : path.replace(/[\\\n\r]/g, (char) => escapes[char] as string);
        const line = options.tag ? `${title} (${name}) = ${sum}` : `${sum} ${options.binary ? "*" : " "}${name}`;
        await io.print(`${name === path ? "" : "\\"}${line}${options.zero ? "\0" : "\n"}`);
      });
      return passed ? status : 1;
    },
  });
}

async function digest(io: Context, input: Input, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of io.chunks(input)) hash.update(toBytes(chunk));
  return hash.digest("hex");
}

async function checkList(
  io: Context,
  list: Input,
  path: string,
  algorithm: string,
  options: ChecksumOptions,
): Promise<boolean> {
  const parse = entryParser(algorithm);
  const counts = { ok: 0, malformed: 0, unreadable: 0, mismatched: 0 };
  const report = async (outcome: keyof typeof counts, text: string): Promise<void> => {
    counts[outcome]++;
    if (!options.status && !(options.quiet && outcome === "ok")) await io.print(text);
  };
  for await (const lines of byteLines(io, list)) {
    for (const line of lines) {
      const entry = parse(fromByteString(searchable(line)));
      if (!entry) {
        if (line !== "" && !line.startsWith("#")) counts.malformed++;
        continue;
      }
      const input = tryOpen(io, entry.path);
      if (input instanceof FileError) {
        if (options.ignoreMissing && input.code === "ENOENT") continue;
        await io.warn(input.message);
        await report("unreadable", `${entry.path}: FAILED open or read\n`);
      } else if ((await digest(io, input, algorithm)) === entry.sum) await report("ok", `${entry.path}: OK\n`);
      else await report("mismatched", `${entry.path}: FAILED\n`);
    }
  }
  const { ok, malformed, unreadable, mismatched } = counts;
  if (ok + unreadable + mismatched === 0) await io.warn(`${path}: no file was verified; each line must be SUM  FILE`);
  else if (!options.status) {
    const warn = async (count: number, one: string, many: string, rest: string): Promise<void> => {
      if (count > 0) await io.warn(`WARNING: ${count} ${count === 1 ? one : many} ${rest}`);
    };
    await warn(malformed, "line is", "lines are", "improperly formatted");
    await warn(unreadable, "listed file", "listed files", "could not be read");
    await warn(mismatched, "computed checksum", "computed checksums", "did NOT match");
  }
  return ok > 0 && unreadable + mismatched === 0 && !(options.strict && malformed > 0);
}

function entryParser(algorithm: string): (line: string) => { sum: string; path: string } | undefined {
  const sum = `(?<sum>[\\da-fA-F]{${createHash(algorithm).digest("hex").length}})`;
  const path = "(?<path>.{1,4096})";
  const plain = new RegExp(`^[ \\t]*\\\\?${sum}[ \\t][ *]?${path}\\r?$`);
  const tagged = new RegExp(`^\\\\?${algorithm.toUpperCase()} ?\\(${path}\\) ?= ?${sum}\\r?$`);
  const restore = (spelling: string): string => Object.keys(escapes).find((char) => escapes[char] === spelling) ?? "";
  return (line) => {
    const { sum, path } = (plain.exec(line) ?? tagged.exec(line))?.groups ?? {};
    if (!sum || !path) return undefined;
    return { sum: sum.toLowerCase(), path: line.startsWith("\\") ? path.replace(/\\[\\nr]/g, restore) : path };
  };
}
