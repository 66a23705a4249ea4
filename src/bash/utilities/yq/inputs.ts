import type { Context } from "../../command/context.js";
import { ShellError } from "../../runtime/errors.js";
import { guessFormat } from "../../text/guess-format.js";
import { savedText } from "../shared/saved-text.js";
import type { CodecSettings } from "./formats/codec.js";
import { type FormatName, formatOfFile } from "./formats/format.js";
import type { YqInput } from "./sources.js";
import { runStep } from "./tasks.js";

export async function readSource(name: string, chosen: FormatName | undefined, io: Context): Promise<YqInput> {
  const text = await io.readAll(name);
  io.hold(text.length);
  const named = formatOfFile(name);
  // A .py or .sh file is a script, not data that Python or a shell printed.
  return { name, text, format: chosen ?? (named === "python" || named === "shell" ? undefined : named) ?? "yaml" };
}

/** The YAML between the first two lines of `---`, and the rest of the page. */
export function splitFrontMatter(source: YqInput): [front: YqInput, rest: string] {
  const text = savedText(source.text);
  const end = text.startsWith("---") ? text.indexOf("\n---", 3) + 1 : 0;
  if (end === 0) throw new ShellError(`${source.name}: no front matter between two lines of ---`);
  return [{ name: source.name, text: text.slice(0, end), format: "yaml" }, text.slice(end)];
}

/** Each document as JSON. */
export async function documentsOf(
  { name, text, format }: YqInput,
  settings: CodecSettings,
  io: Context,
): Promise<string[]> {
  const prefix = name === "-" ? "" : `${name}: `;
  const otherFormat = (): string | undefined => {
    const guess = guessFormat(text);
    return guess && guess.format !== format ? `It looks like ${guess.description}: use -p ${guess.format}.` : undefined;
  };
  const reading = runStep("read", { text, format, settings }, { formats: [format], length: text.length }, io);
  const { documents, notes } = await reading.catch((error: unknown) => {
    if (!(error instanceof ShellError)) throw error;
    throw new ShellError(`${prefix}cannot read as ${format}: ${error.message}`, {
      hint: (format === "yaml" || format === "json" ? otherFormat() : undefined) ?? error.hint,
    });
  });
  // Nearly any text is one long string in YAML, in which every key would be missing with no error.
  const misread = format === "yaml" && documents[0]?.startsWith('"') ? otherFormat() : undefined;
  if (misread) throw new ShellError(`${prefix}not YAML`, { hint: misread });
  for (const note of notes) await io.warn(prefix + note);
  return documents;
}

/** One value in a format, for `to_yaml` and the like. */
export async function printText(
  json: string,
  format: FormatName,
  settings: CodecSettings,
  io: Context,
): Promise<string> {
  const plain = {
    presentationChanges: [],
    sources: [],
    expression: "",
    isGuessed: false,
    isPretty: false,
    isRestyled: false,
    explodes: false,
  };
  const printing = {
    ...plain,
    output: `[[0,0],null]\n${json}\n`,
    format,
    settings,
    unwraps: format !== "json",
    separates: "never" as const,
  };
  return (await runStep("print", printing, { formats: [format], length: json.length }, io)).text;
}
