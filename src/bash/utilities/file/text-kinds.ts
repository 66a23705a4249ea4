import { isAscii, isUtf8 } from "node:buffer";
import { ShellError } from "../../runtime/errors.js";
import { tryJson } from "../../text/json.js";
import { wholeCharactersEnd } from "../../text/text.js";
import { RowScanner } from "../shared/delimited.js";
import type { Kind } from "./binary-kinds.js";

const describedLength = 64 * 1024;
const longLine = 300;
const sampleRows = 10;
const notText = /[\0-\x06\x0e-\x19\x1c-\x1f\x7f]/;

/** In a description, `@` stands for that of the text, and `*` for the same as an executable. */
const languages: [magic: RegExp, type: string, description: string][] = [
  [/^#! ?\S*(\/|env )bash\b/, "text/x-shellscript", "Bourne-Again shell script, *"],
  [/^#! ?\/bin\/sh\b/, "text/x-shellscript", "POSIX shell script, *"],
  [/^#! ?\S*(\/|env )python/, "text/x-script.python", "Python script, *"],
  [/^#! ?\S*(\/|env )node\b/, "application/javascript", "Node.js script executable, @"],
  [/^#! ?\//, "text/plain", "script, *"],
  [/^(<\?xml[^>]*>\s*(<![^>]*>\s*)*)?<svg\b/, "image/svg+xml", "SVG Scalable Vector Graphics image"],
  [/^<\?xml version=["']1\.0/, "text/xml", "XML 1.0 document, @"],
  [/<(!doctype html|html|head|title|table|script|style)[ >]|<a href=/i, "text/html", "HTML document, @"],
  [/^<\?php/, "text/x-php", "PHP script, @"],
  [/^--- .*\n\+\+\+ .*\n@@/, "text/x-diff", "unified diff output, @"],
  [/^diff /, "text/x-diff", "diff output, @"],
  [/^(from [\w.]+ import |def \w+\(.*\):$|class \w+(\(.*\))?:$)/m, "text/x-script.python", "Python script, *"],
  [
    /^(export (default |async )*(function|class|const) |import .* from ["']|module\.exports =)/m,
    "application/javascript",
    "JavaScript source, @",
  ],
  [/^#include\s*[<"]/m, "text/x-c", "C source, @"],
];

/** The kind of the data, if it is text in some encoding. */
export function textKind(bytes: Buffer, isWhole: boolean): Kind | undefined {
  const { text, name, encoding } = decode(bytes, isWhole);
  if (notText.test(text)) return undefined;
  if (!encoding.startsWith("utf-16")) {
    const data = jsonKind(text, isWhole) ?? (isCsv(text) ? { description: "CSV text", type: "text/csv" } : undefined);
    if (data) return { ...data, encoding };
  }
  const start = text.slice(0, describedLength);
  const [, type = "text/plain", template = "@"] = languages.find(([magic]) => magic.test(start.slice(0, 4096))) ?? [];
  const description = template.replace(
    /[@*]/,
    (mark) => `${name} text${mark === "*" ? " executable" : ""}${traits(start)}`,
  );
  return { description, type, encoding };
}

function decode(bytes: Buffer, isWhole: boolean): { text: string; name: string; encoding: string } {
  const raw = bytes.toString("latin1");
  if (isAscii(bytes)) return { text: raw, name: "ASCII", encoding: "us-ascii" };
  if (isUtf8(isWhole ? bytes : bytes.subarray(0, wholeCharactersEnd(bytes)))) {
    const name = `Unicode text, UTF-8${raw.startsWith("\xef\xbb\xbf") ? " (with BOM)" : ""}`;
    return { text: bytes.toString(), name, encoding: "utf-8" };
  }
  if (/^(\xff\xfe|\xfe\xff)/.test(raw)) {
    const [encoding, order] = raw[0] === "\xff" ? ["utf-16le", "little"] : ["utf-16be", "big"];
    return { text: new TextDecoder(encoding).decode(bytes), name: `Unicode text, UTF-16, ${order}-endian`, encoding };
  }
  if (/[\x80-\x84\x86-\x9f]/.test(raw)) return { text: raw, name: "Non-ISO extended-ASCII", encoding: "unknown-8bit" };
  return { text: raw, name: "ISO-8859", encoding: "iso-8859-1" };
}

function traits(text: string): string {
  const longest = text.split(/[\r\n]/).reduce((most, line) => Math.max(most, line.length), 0);
  const endings = Object.entries({ CRLF: /\r\n/, CR: /\r(?!\n|$)/, LF: /(?<!\r)\n/ }).flatMap(([name, ending]) =>
    ending.test(text) ? name : [],
  );
  const found = [
    longest > longLine && `very long lines (${longest})`,
    endings.join() !== "LF" && `${endings.join(", ") || "no"} line terminators`,
    text.includes("\x1b") && "escape sequences",
    text.includes("\b") && "overstriking",
  ];
  return found.map((trait) => (trait ? `, with ${trait}` : "")).join("");
}

function jsonKind(text: string, isWhole: boolean): Kind | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const [first = "", second = ""] = text.trimStart().split("\n", 2);
  if (isJson(first) && first[0] === second[0] && isJson(second)) {
    return { description: "New Line Delimited JSON text data", type: "application/x-ndjson" };
  }
  // Of a large file only the start is known.
  const fits = isWhole ? isJson(text) : /^\s*(\[\s*)*(\{\s*"|"|-?\d+\s*,)/.test(text.slice(0, 1024));
  return fits ? { description: "JSON text data", type: "application/json" } : undefined;
}

const isJson = (text: string): boolean => tryJson(text) !== undefined;

function isCsv(text: string): boolean {
  const scanner = new RowScanner(text.slice(0, text.lastIndexOf("\n") + 1), ",");
  const widths: number[] = [];
  try {
    for (let row = scanner.next(); row && widths.length < sampleRows; row = scanner.next()) widths.push(row.length);
  } catch (error) {
    if (error instanceof ShellError) return false;
    throw error;
  }
  return widths.length > 2 && widths.every((width) => width > 1 && width === widths[0]);
}
