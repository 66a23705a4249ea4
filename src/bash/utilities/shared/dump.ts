import type { Context } from "../../command/context.js";
import { type Input, PulledInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { byteGroups } from "./byte-reading.js";
import { ByteWriter } from "./byte-writer.js";

interface Layout {
  start: number;
  limit: number;
  /** Bytes on each line. */
  width: number;
  showsRepeats: boolean | undefined;
  showsZeroLength?: boolean;
  /** Empty where offsets are not shown. */
  address(offset: number): string;
  render(line: Buffer): string;
}

/** Prints the files as one run of bytes, as `od` and `hexdump` do: `*` for repeated lines, and the length last. */
export async function dump(io: Context, paths: readonly string[], layout: Layout): Promise<number> {
  const { start, limit, width, showsRepeats, address, render } = layout;
  const inputs: Input[] = [];
  const status = await io.eachInput(paths, (input) => void inputs.push(input));
  if (inputs.length === 0) return status;
  const input = concatenated(inputs);
  await skip(io, input, start);
  const writer = new ByteWriter(io);
  let offset = start;
  let previous: Buffer | undefined;
  let repeating = false;
  for await (const bytes of byteGroups(io, input, width, limit)) {
    for (let at = 0; at < bytes.length; at += width) {
      const line = bytes.subarray(at, at + width);
      const repeats: boolean = !showsRepeats && previous !== undefined && line.equals(previous);
      const pause = writer.write(repeats ? (repeating ? "" : "*\n") : address(offset) + render(line));
      if (pause) await pause;
      repeating = repeats;
      previous = line;
      offset += line.length;
    }
    await writer.flush();
  }
  const length = offset > 0 || layout.showsZeroLength ? address(offset) : "";
  if (length) await io.print(`${length}\n`);
  return status;
}

function concatenated(inputs: Input[]): Input {
  if (inputs.length === 1) return inputs[0] as Input;
  let index = 0;
  const all: Input = new PulledInput(
    "",
    (budget): Maybe<string | undefined> =>
      after(inputs[index]?.read(budget), (text) => text ?? (++index < inputs.length ? all.read(budget) : undefined)),
  );
  return all;
}

async function skip(io: Context, input: Input, count: number): Promise<void> {
  let skipped = 0;
  for await (const bytes of byteGroups(io, input, 1, count)) skipped += bytes.length;
  if (skipped < count) throw new ShellError("cannot skip past end of combined input");
}
