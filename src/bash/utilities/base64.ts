import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { Input } from "../io/streams.js";
import { ShellError } from "../runtime/errors.js";
import { fromBytes } from "../text/text.js";
import { byteGroups } from "./shared/byte-reading.js";
import { parseCount } from "./shared/flag-values.js";
import { LineWrapper } from "./shared/line-wrapper.js";
import { refuseExtraOperands } from "./shared/operands.js";

export const base64: Command = defineCommand({
  name: "base64",
  summary: "Encode or decode base64",
  operands: "[FILE]",
  options: {
    decode: { short: "d", help: "decode" },
    wrap: { short: "w", value: "N", help: "line length (76); 0 for one line with no newline" },
    ignoreGarbage: { short: "i", help: "when decoding, skip other characters" },
  },
  async run({ options, operands, io }) {
    refuseExtraOperands(operands, io, 1);
    const width = parseCount(options.wrap ?? "76", "wrap size");
    const input = io.openInput(operands[0] ?? "-");
    if (options.decode) await decode(io, input, options.ignoreGarbage ? /[^A-Za-z\d+/=]+/g : /\n/g);
    else await encode(io, input, width);
    return 0;
  },
});

async function encode(io: Context, input: Input, width: number): Promise<void> {
  const wrapper = new LineWrapper(width);
  for await (const bytes of byteGroups(io, input, 3)) await io.print(wrapper.feed(bytes.toString("base64")));
  if (width > 0) await io.print(wrapper.finish());
}

/** Encodings may follow one another, each with its padding. As in GNU's, what comes before a fault is printed. */
async function decode(io: Context, input: Input, ignored: RegExp): Promise<void> {
  let rest = "";
  for await (const chunk of io.chunks(input)) {
    const text = rest + chunk.replace(ignored, "");
    const parts: Buffer[] = [];
    let end = 0;
    for (const [run, digits = ""] of text.matchAll(/([A-Za-z\d+/]+)={0,2}/gy)) {
      const padding = -digits.length & 3;
      const isComplete = padding < 3 && run.length >= digits.length + padding;
      const length = isComplete ? digits.length + padding : digits.length & ~3;
      parts.push(Buffer.from(run.slice(0, length), "base64"));
      end += length;
      if (length < run.length) break;
    }
    await io.print(fromBytes(Buffer.concat(parts)));
    rest = text.slice(end);
    if (rest.length > 3) break;
  }
  if (rest === "") return;
  await io.print(fromBytes(Buffer.from(/^[A-Za-z\d+/]*/.exec(rest)?.[0] ?? "", "base64")));
  throw new ShellError("invalid input", {
    hint: "The output may be incomplete. For base64url, use tr '_-' '/+' and pad with = to a multiple of 4.",
  });
}
