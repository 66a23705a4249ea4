import { ShellError } from "../../runtime/errors.js";
import { toBytes } from "../../text/text.js";

/** UTF-16's byte order marks, as the raw bytes that they are held as. */
const utf16Marks: Readonly<Record<string, string>> = { "\udcff\udcfe": "utf-16le", "\udcfe\udcff": "utf-16be" };

/** As `savedText`, with every line ending as LF. */
export function savedLines(content: string): string {
  const text = savedText(content);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** A file's text without its byte order mark. An encoding that has no mark cannot be told, so it is refused. */
export function savedText(content: string): string {
  const encoding = utf16Marks[content.slice(0, 2)];
  if (encoding) return new TextDecoder(encoding).decode(toBytes(content));
  const nul = content.slice(0, 2).indexOf("\0");
  if (nul < 0 && content.isWellFormed()) return content.startsWith("\ufeff") ? content.slice(1) : content;
  const likely = nul < 0 ? "WINDOWS-1252" : nul === 0 ? "UTF-16BE" : "UTF-16LE";
  throw new ShellError("the text is not UTF-8", { hint: `Convert it first, as in: iconv -f ${likely} -t UTF-8 FILE` });
}
