import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import type { OptionValues } from "../../command/options.js";
import { ShellError } from "../../runtime/errors.js";
import { fromBytes, toBytes } from "../../text/text.js";
import { type ByteTable, translateInPlace } from "../shared/byte-tables.js";
import { refuseExtraOperands } from "../shared/operands.js";
import { allBytes, type ByteSet, parseSet } from "./sets.js";

const table = {
  delete: { short: "d", help: "delete the bytes in SET1" },
  squeezeRepeats: { short: "s", help: "one byte for each run of a byte in the last set" },
  complement: { short: "cC", help: "use all bytes not in SET1" },
  truncateSet1: { short: "t", help: "cut SET1 to the length of SET2" },
} as const;

type TrOptions = OptionValues<typeof table>;

const identity: ByteTable = Int16Array.from(allBytes);

export const tr: Command = defineCommand({
  name: "tr",
  summary: "Replace, delete or squeeze bytes of stdin",
  operands: "SET1 [SET2]",
  notes: "Sets take a-z, \\n, \\NNN and [:alpha:]. As in GNU tr they hold bytes; for other than ASCII use sed y/é/e/.",
  options: table,
  optionsFirst: true,
  async run({ options, operands, io }) {
    refuseExtraOperands(operands, io, options.delete && !options.squeezeRepeats ? 1 : 2);
    const { mapping, squeezed } = compile(options, operands);
    let previous = -1;
    for await (const chunk of io.chunks(io.stdin)) {
      let bytes = translateInPlace(toBytes(chunk), mapping);
      if (squeezed) {
        const last = bytes.at(-1) ?? previous;
        bytes = squeeze(bytes, squeezed, previous);
        previous = last;
      }
      await io.print(fromBytes(bytes));
    }
    return 0;
  },
});

function compile(options: TrOptions, operands: string[]): { mapping: ByteTable; squeezed: boolean[] | undefined } {
  const [firstSource, secondSource] = operands;
  if (firstSource === undefined || (secondSource === undefined && options.delete === options.squeezeRepeats)) {
    throw new ShellError("missing operand", { hint: "Try: tr a-z A-Z, tr -d SET or tr -s SET. It reads only stdin." });
  }
  const first = parseSet(firstSource);
  if (options.complement) {
    const listed = membership(first);
    first.bytes = allBytes.filter((byte) => !listed[byte]);
  }
  const second = secondSource === undefined ? undefined : parseSet(secondSource, first.bytes.length);
  const mapping = identity.slice();
  if (options.delete) for (const byte of first.bytes) mapping[byte] = -1;
  else if (second) {
    checkTranslation(first, second, options);
    const sources = options.truncateSet1 ? first.bytes.slice(0, second.bytes.length) : first.bytes;
    for (const [index, byte] of sources.entries())
      mapping[byte] = (second.bytes[index] ?? second.bytes.at(-1)) as number;
  }
  return { mapping, squeezed: options.squeezeRepeats && membership(second ?? first) };
}

function checkTranslation(first: ByteSet, second: ByteSet, options: TrOptions): void {
  if (second.bytes.length === 0 && first.bytes.length > 0 && !options.truncateSet1) {
    throw new ShellError("when not truncating set1, string2 must be non-empty", { hint: "To delete, use tr -d SET." });
  }
  const isCase = (name: string | undefined): boolean => name === "upper" || name === "lower";
  for (const [start, name] of second.classStarts) {
    if (!isCase(name) || !isCase(first.classStarts.get(start))) {
      throw new ShellError(`misplaced [:${name}:] in the second set`, {
        hint: "It takes only [:upper:] or [:lower:], opposite one of them in the first.",
      });
    }
  }
}

function membership({ bytes }: ByteSet): boolean[] {
  const members = new Array<boolean>(256).fill(false);
  for (const byte of bytes) members[byte] = true;
  return members;
}

function squeeze(bytes: Buffer, squeezed: boolean[], before: number): Buffer {
  let previous = before;
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte !== previous || !squeezed[byte]) bytes[count++] = byte;
    previous = byte;
  }
  return bytes.subarray(0, count);
}
