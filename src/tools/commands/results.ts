import type { Context } from "../../bash/command/context.js";
import { home } from "../../bash/fs/paths.js";
import { after, each, type Maybe } from "../../bash/runtime/maybe.js";
import { isObject } from "../../bash/text/json.js";
import { firstSentence, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { endedLine, fromBytes } from "../../bash/text/text.js";
import { attach, type CallContext } from "../policy/call-context.js";
import { structuredJson } from "../protocol/exact-numbers.js";
import type { Attachment, ContentBlock, ToolResult } from "../protocol/source.js";

const attachmentFolder = `${home}/.out`;
const bytesPerStep = 1024 * 1024;

/** Prints a result and gives the exit code. */
export function printResult(result: ToolResult, context: CallContext, io: Context): Maybe<number> {
  let text = "";
  const files: Attachment[] = [];
  const mentions: string[] = [];
  const take = (block: ContentBlock): Maybe<void> => {
    const part = block.type === "resource" && isObject(block.resource) ? block.resource : block;
    const data = part.blob ?? part.data;
    if (typeof part.text === "string" && (block.type === "text" || part !== block)) text += endedLine(part.text);
    else if (typeof data === "string" && ["image", "audio", "resource"].includes(block.type)) {
      return save(block.type as Attachment["type"], oneLine(part.mimeType), data, io).then((file) => {
        attach(context, file);
        files.push(file);
      });
    } else mentions.push(block.type === "resource_link" ? linkLine(block) : JSON.stringify(block));
  };
  return after(each(result.content, take), () => {
    if (text === "" && result.structuredContent !== undefined) text = `${structuredJson(result)}\n`;
    const aside = (describe: (file: Attachment) => string): string =>
      endedLine([...files.map(describe), ...mentions].join("\n"));
    const notes = aside(
      ({ type, path, data }) => `${type} saved as ${path} (${Buffer.byteLength(data, "base64")} bytes)`,
    );
    if (result.isError) {
      return after(
        io.printError(`${io.name}: ${text.toWellFormed() || "the tool failed without a message\n"}${notes}`),
        () => 1,
      );
    }
    // Beside text, the other blocks are told on stderr, so that the text can still be piped.
    const printed = io.print(text === "" ? aside(({ path }) => path) : text.toWellFormed());
    return after(text && notes ? after(printed, () => io.printError(notes)) : printed, () => 0);
  });
}

/** A resource or a link to one, starting with its address. */
export function linkLine({ uri, uriTemplate, name, title, description }: Record<string, unknown>): string {
  const about = firstSentence(description, 100) || firstSentence(title ?? name, 100);
  return [quoteIfNeeded(oneLine(uri ?? uriTemplate)), about].filter(Boolean).join("  ");
}

async function save(type: Attachment["type"], mimeType: string, data: string, io: Context): Promise<Attachment> {
  const bytes = Buffer.from(data, "base64");
  let content = "";
  for (let at = 0; at < bytes.length; at += bytesPerStep) {
    content += fromBytes(bytes.subarray(at, at + bytesPerStep));
    await io.budget.tick();
  }
  const extension = /\/(?:x-)?([a-z\d]{1,5})(?:$|[+;])/.exec(mimeType)?.[1]?.replace("plain", "txt") ?? "bin";
  const { entries } = io.fs.makeDirectories(attachmentFolder);
  let number = entries.size + 1;
  while (entries.has(`${type}-${number}.${extension}`)) number++;
  const path = `${attachmentFolder}/${type}-${number}.${extension}`;
  io.fs.writeFile(path, content);
  return { type, path, mimeType: mimeType || "application/octet-stream", data };
}
