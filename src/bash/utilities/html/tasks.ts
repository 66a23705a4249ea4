import type { Context } from "../../command/context.js";
import { textInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { runParser } from "../shared/parsing.js";
import { savedText } from "../shared/saved-text.js";
import { declaredBase, parseHtml } from "./parse.js";
import { readableText, type TextOptions } from "./readable.js";
import { type HtmlSelection, selectedText } from "./select.js";

type Request = { selection: HtmlSelection } | { readable: TextOptions };
type HtmlTask = Request & { text: string };

export const prepare = (task: HtmlTask) => (): string => {
  const document = parseHtml(savedText(task.text));
  if ("selection" in task) return selectedText(document, task.selection);
  return readableText(document, { ...task.readable, base: task.readable.base ?? declaredBase(document) });
};

/** Reads a page, and prints what is asked of it to stdout or to the file `target`. */
export async function printFromPage(path: string, request: Request, io: Context, target = "-"): Promise<void> {
  const text = await io.readAll(path);
  io.hold(text.length);
  const result = await runParser("bash/utilities/html/tasks", prepare, { ...request, text }, text.length, io);
  const output = target === "-" ? io.stdout : io.openOutput(target);
  for await (const chunk of io.chunks(textInput(result))) await output.write(chunk, io.budget);
}

export function checkedBase(base: string | undefined): string | undefined {
  if (base === undefined || URL.canParse(base)) return base;
  throw new ShellError(`--base: ${preview(base)} is not a whole URL, such as https://example.com/`);
}
