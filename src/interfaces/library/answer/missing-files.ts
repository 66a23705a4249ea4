import { posix } from "node:path";
import type { FileSystem } from "../../../bash/fs/file-system.js";
import { fieldsOf, listOf } from "../../../bash/text/json.js";
import { quoteIfNeeded } from "../../../bash/text/quote.js";
import type { CatalogTool } from "../../../tools/catalog/names.js";

/** As in `cat: PATH: No such…`, `ls: cannot access 'PATH': No such…` and `jq: error: Could not open PATH: No such…`. */
const missingPath =
  /(?:['‘`]([^'’\n]+)['’](?: for reading)?|(?:: |read |open (?:file )?)((?:[A-Z]:)?(?:(?!read |open )[^:\n'‘])+)): No such file/g;
const pathParameter = /^(?:file_?)?(?:absolute_?)?path$|^file(?:_?name)?$/i;

export interface Evidence {
  script: string;
  stderr: string;
  /** None before the first tool call. */
  recentAnswers: readonly string[] | undefined;
  fs: FileSystem;
}

/** A path that the model read, that a script took from a result, or that is in no folder here. */
function isFromTool(path: string, { script, recentAnswers, fs }: Evidence): boolean {
  if (recentAnswers?.some((text) => text.includes(path) && !text.includes(`${path}: No such`)))
    return /[./\\]/.test(path);
  if (!path.startsWith("/")) return false;
  return (recentAnswers !== undefined && !script.includes(path.slice(0, 6))) || !fs.find(posix.dirname(path), "/");
}

/** The command that reads a file on a server, by the best of the tools that take a path and need nothing else. */
function readingCommand(path: string, tools: readonly CatalogTool[]): string | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  const kind = /^(?:png|jpe?g|gif|webp|mp3|wav)$/.test(extension)
    ? /media|image/i
    : /^xls/.test(extension)
      ? /excel|sheet|workbook/i
      : extension === "pdf"
        ? /pdf/i
        : undefined;
  let best: { command: string; score: number } | undefined;
  for (const { name, definition } of tools) {
    const { properties, required } = definition.inputSchema;
    const parameter = Object.keys(fieldsOf(properties)).find((key) => pathParameter.test(key));
    const words = definition.name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, " ");
    if (
      !parameter ||
      listOf(required).some((key) => key !== parameter) ||
      definition.annotations?.readOnlyHint === false
    )
      continue;
    const fitsKind = kind?.test(words) && /\b(?:read|get|describe|view)\b/i.test(words);
    const readsAny =
      /\b(?:read|cat|view)\b|\bcontents?\b/i.test(words) &&
      !/media|image|excel|sheet|pdf|write|dir|set|update/i.test(words);
    const lists = extension === "" && /\b(?:list|ls)\b.*\b(?:dir|directory|folder|files)$/i.test(words);
    const score = (fitsKind || lists ? 4 : readsAny ? 2 : 0) - Number(/deprecated/i.test(definition.description ?? ""));
    if (score > (best?.score ?? 0)) best = { command: `${name} --${parameter} ${quoteIfNeeded(path)}`, score };
  }
  return best?.command;
}

/** The paths that the end of a script's errors names as missing. */
export function missingPaths(stderr: string): string[] {
  return Array.from(stderr.slice(-4096).matchAll(missingPath), ([, quoted, bare]) => (quoted ?? bare) as string);
}

/** What to say when a command did not find a file that is on a tool's machine. */
export function missingFileNote(evidence: Evidence, tools: readonly CatalogTool[]): string | undefined {
  const path = missingPaths(evidence.stderr).find((each) => isFromTool(each, evidence));
  if (path === undefined || tools.length === 0) return undefined;
  const command = readingCommand(path, tools);
  const way = command ? `Try: ${command}` : "Look for a tool that reads them: search read file";
  return `mcpsh: files here are virtual, and a tool's own files are not among them. ${way}`;
}
