import type { Context } from "../../bash/command/context.js";
import { home } from "../../bash/fs/paths.js";
import { after, each, type Maybe } from "../../bash/runtime/maybe.js";
import { isObject } from "../../bash/text/json.js";
import { firstSentence, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { endedLine, fromBytes } from "../../bash/text/text.js";
import type { CatalogTool } from "../catalog/names.js";
import { attach, type CallContext } from "../policy/call-context.js";
import { imageTypeOf } from "../protocol/media-type.js";
import type { Attachment, ContentBlock, ToolResult } from "../protocol/source.js";
import { noteResult } from "./seen-shapes.js";
import { type StructuredOutput, structuredOutput } from "./structured.js";

const attachmentFolder = `${home}/.out`;
const longestRemark = 900;
const bytesPerStep = 1024 * 1024;

/** Prints a result and gives the exit code. */
export function printResult(result: ToolResult, context: CallContext, io: Context, tool?: CatalogTool): Maybe<number> {
  const texts: string[] = [];
  const files: Attachment[] = [];
  const mentions: string[] = [];
  const take = (block: ContentBlock): Maybe<void> => {
    const part = block.type === "resource" && isObject(block.resource) ? block.resource : block;
    const data = part.blob ?? part.data;
    if (typeof part.text === "string" && (block.type === "text" || part !== block)) texts.push(part.text);
    else if (typeof data === "string" && ["image", "audio", "resource"].includes(block.type)) {
      return save(block.type as Attachment["type"], oneLine(part.mimeType), data, io).then((file) => {
        attach(context, file);
        files.push(file);
      });
    } else mentions.push(block.type === "resource_link" ? linkLine(block) : JSON.stringify(block));
    return io.budget.spend(10);
  };
  const print = (output: StructuredOutput | undefined): Maybe<number> => {
    const text = (output ? endedLine(output.data) : texts.map(endedLine).join("")).toWellFormed();
    const remarks = output ? remarkLines(output.remarks, io) : "";
    const aside = (describe: (file: Attachment) => string): string =>
      endedLine([...files.map(describe), ...mentions].join("\n"));
    const notes = aside(
      ({ type, path, data }) => `${type} saved as ${path} (${Buffer.byteLength(data, "base64")} bytes)`,
    );
    if (result.isError) {
      const message = remarks + text || "the tool failed without a message\n";
      return after(io.printError(`${io.name}: ${message}${notes}`), () => 1);
    }
    if (tool) {
      noteResult(context, tool, text, io.stdout.isShown === true);
      if (tool.definition.annotations?.readOnlyHint === false) io.stdout.markEcho?.(tool.name, text);
    }
    // Beside text, all else is told on stderr, so that the text can still be piped.
    const printed = io.print(text === "" ? aside(({ path }) => path) : text);
    const told = remarks + (text && notes);
    return after(told ? after(printed, () => io.printError(told)) : printed, () => 0);
  };
  return after(each(result.content, take), () =>
    after(structuredOutput(result, texts, tool?.definition.outputSchema, io.budget), print),
  );
}

/** A long text beside the data is mostly the same data in prose, so it goes to a file and only its ends are shown. */
function remarkLines(remarks: readonly string[], io: Context): string {
  const text = remarks.map(endedLine).join("").toWellFormed();
  if (text.length <= longestRemark) return text;
  const path = saveAs("text", "txt", text, io);
  const [head, tail] = [text.slice(0, longestRemark / 3), text.slice(-longestRemark / 3)];
  return `${head}\n[all ${text.length} characters of this text: ${path}]\n${tail}`.toWellFormed();
}

/** A resource or a link to one, starting with its address. */
export function linkLine({ uri, uriTemplate, name, title, description }: Record<string, unknown>): string {
  const about = firstSentence(description, 100) || firstSentence(title ?? name, 100);
  return [quoteIfNeeded(oneLine(uri ?? uriTemplate)), about].filter(Boolean).join("  ");
}

async function save(type: Attachment["type"], label: string, data: string, io: Context): Promise<Attachment> {
  const bytes = Buffer.from(data, "base64");
  let content = "";
  for (let at = 0; at < bytes.length; at += bytesPerStep) {
    content += fromBytes(bytes.subarray(at, at + bytesPerStep));
    await io.budget.tick();
  }
  const mimeType = type === "image" || label.startsWith("image/") ? await imageTypeOf(data, label) : label;
  const extension = /\/(?:x-)?([a-z\d]{1,5})(?:$|[+;])/.exec(mimeType)?.[1]?.replace("plain", "txt") ?? "bin";
  return { type, path: saveAs(type, extension, content, io), mimeType: mimeType || "application/octet-stream", data };
}

function saveAs(name: string, extension: string, content: string, io: Context): string {
  const { entries } = io.fs.makeDirectories(attachmentFolder);
  // Saved outputs, whose names are numbers, have a count of their own.
  let number = [...entries.keys()].filter((entry) => !/^\d/.test(entry)).length + 1;
  while (entries.has(`${name}-${number}.${extension}`)) number++;
  const path = `${attachmentFolder}/${name}-${number}.${extension}`;
  io.fs.writeFile(path, content);
  return path;
}
