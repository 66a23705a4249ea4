import { align } from "../diff/align.js";
import type { FormatName } from "./formats/format.js";

const marginOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const leadOf = (line: string | undefined): string | undefined => line && /^ *(?:- )?/.exec(line)?.[0];
const plainLines = (text: string): string[] => text.replace(/\n$/, "").split("\n");

/** Lines, where a value that goes on over several counts as one. */
function yamlLines(text: string): string[] {
  const lines: string[] = [];
  let open: { column: number; isBlock: boolean } | undefined;
  let blanks: string[] = [];
  for (const line of plainLines(text)) {
    const column = line.search(/\S/);
    if (column < 0) blanks.push(line);
    else if (
      open &&
      (open.isBlock
        ? column > open.column
        : line[column] !== "#" && (column > open.column || /[\]}]/.test(line[column] as string)))
    ) {
      lines.push([lines.pop(), ...blanks.splice(0), line].join("\n"));
    } else {
      for (const blank of blanks) lines.push(blank);
      blanks = [];
      lines.push(line);
      const [, lead = "", key, value = ""] =
        /^( *(?:-(?: +|$))*)((?:"[^"]*"|'[^']*'|[^"'[{#].*?):(?: +|$))?(?:[&!]\S* *)*(.*)/.exec(line) ?? [];
      const owner = key ? lead.length : lead.lastIndexOf("-");
      open = /^(?:$|#|---|\.{3})/.test(value)
        ? undefined
        : { column: key || owner >= 0 ? owner : column - 1, isBlock: /^[|>]/.test(value) };
    }
  }
  return lines.concat(blanks);
}

/** Prefixes each line with its parents' indentation and dashes, so that a line under another kind of parent counts as changed. */
function withParents(lines: string[]): string[] {
  const open: string[] = [];
  return lines.map((line) => {
    const lead = /^ *(?:- )*/.exec(line)?.[0] ?? "";
    while (open.length > 0 && marginOf(open.at(-1) as string).length >= marginOf(line).length) open.pop();
    open.push(lead);
    return `${open.join("/")}${line}`;
  });
}

/** For each line of `a`, the line of `b` that it is kept as, or -1. */
function matchLines(a: string[], b: string[], essence: (line: string) => string): number[] {
  const ids = new Map<string, number>();
  const idOf = (line: string): number => {
    const key = essence(line);
    return ids.get(key) ?? (ids.set(key, ids.size).get(key) as number);
  };
  const [removed, added] = align({ a: Int32Array.from(a, idOf), b: Int32Array.from(b, idOf) });
  let next = 0;
  return a.map((_, index) => {
    if (removed[index]) return -1;
    while (added[next]) next++;
    return next++;
  });
}

/** Indents the writer's lines as the file indents the nearest lines of the same depth. */
class Margins {
  private readonly known = new Map<number, string>();
  private readonly step: string;

  constructor(step: string) {
    this.step = step;
  }

  /** Records that the file has the writer's line as `kept`, and forgets the deeper margins of the block before it. */
  learn(written: string, kept?: string): void {
    const width = marginOf(written).length;
    for (const deeper of this.known.keys()) if (deeper > width) this.known.delete(deeper);
    if (kept !== undefined) this.known.set(width, marginOf(kept));
  }

  apply(line: string): string {
    const width = marginOf(line).length;
    const nearest = Math.max(0, ...[...this.known.keys()].filter((known) => known <= width));
    const margin = (this.known.get(nearest) ?? "") + " ".repeat(width - nearest).replaceAll("  ", this.step);
    return line.replace(/^ *(?=.)/gm, (spaces) => margin + spaces.slice(width));
  }
}

/** A comment after JSON, which the writer does not print. */
const jsonComment = /\s+\/\/[^"]*$/;

/** A changed line, with the spacing before its comment that the old one had. */
function withComment(line: string, replaced: string, format: FormatName): string {
  if (format === "json") return line + (jsonComment.exec(replaced)?.[0] ?? "");
  const [spaced, comment = "\0"] = /(?<!\s)\s+(#.*)$/.exec(replaced) ?? [];
  return line.endsWith(` ${comment}`) ? line.slice(0, -comment.length - 1) + spaced : line;
}

/**
 * Makes in `original` the changes that turn `before` into `after`, where `before` is the same data as the writer
 * prints it. Lines are paired by their text without spacing and quotes. The caller must check the outcome.
 */
export function carryOver(original: string, before: string, after: string, format: FormatName): string {
  const split = format === "yaml" ? yamlLines : plainLines;
  const own = split(original);
  const [old, fresh] = [before, after].map((text) => split(text).filter((line) => line !== "")) as [string[], string[]];
  const essence = (line: string): string =>
    (format === "json" ? line.replace(jsonComment, "") : line).replace(/[\s"',]/g, "").toLowerCase();
  const inOwn = matchLines(old, own, essence);
  const inFresh =
    format === "yaml" ? matchLines(withParents(old), withParents(fresh), String) : matchLines(old, fresh, String);
  const paired = new Set(inOwn);
  const margins = new Margins(format === "json" ? marginOf(own.find((line) => /^[ \t]+"/.test(line)) ?? "  ") : "  ");

  const merged: string[] = [];
  let [ownAt, freshAt] = [0, 0];
  const copyUpTo = (end: number): void => {
    while (ownAt < end) merged.push(own[ownAt++] as string);
  };
  /** Blank lines, and comments that the writer does not print. */
  const isExtra = (index: number): boolean => !paired.has(index) && /^\s*(?:$|#|\/\/)/.test(own[index] ?? "end");
  /** Where the file's lines for those before `index` end. Lines with no pair run up to the next that has one. */
  const endBefore = (index: number): number => {
    if (inOwn[index - 1] !== -1) return (inOwn[index - 1] ?? -1) + 1;
    let next = index;
    while (inOwn[next] === -1) next++;
    let end = inOwn[next] ?? own.length;
    while (end > ownAt && isExtra(end - 1)) end--;
    return end;
  };
  for (let at = 0; at < old.length || freshAt < fresh.length; ) {
    if (inFresh[at] === freshAt) {
      margins.learn(old[at] as string, own[inOwn[at] as number]);
      at++;
      freshAt++;
      continue;
    }
    const start = at;
    copyUpTo(old.length === 0 ? own.length : endBefore(start));
    while (inFresh[at] === -1) at++;
    const added = fresh.slice(freshAt, inFresh[at] ?? fresh.length);
    freshAt += added.length;
    const end = endBefore(at);
    // The blank line above an entry that is deleted goes with it, if another follows.
    const dropsGap = added.length === 0 && (own[end] ?? "").trim() === "";
    for (; ownAt < end && isExtra(ownAt); ownAt++)
      if (!dropsGap || own[ownAt]?.trim()) merged.push(own[ownAt] as string);
    const replaced = own.slice(ownAt, Math.max(ownAt, end));
    const isOneForOne =
      added.length >= at - start && replaced.filter((_, index) => !isExtra(ownAt + index)).length === at - start;
    let isParallel = true;
    const lastShallower = added.findLastIndex((line) => marginOf(line).length < marginOf(old[at] ?? "").length);
    for (const [index, line] of added.entries()) {
      // A line stands where the one that it replaces did, or else where its next sibling does.
      isParallel &&= start + index < at && leadOf(old[start + index]) === leadOf(line);
      const model = isParallel ? start + index : index > lastShallower && leadOf(old[at]) === leadOf(line) ? at : -1;
      const kept = own[inOwn[model] ?? -1];
      margins.learn(line, kept);
      // The rest of an item such as "-   name: a" lines up with its first key.
      const dash = (isParallel && /^ *(- +)/.exec(kept ?? "")?.[1]) || "- ";
      while (isOneForOne && ownAt < end && isExtra(ownAt)) copyUpTo(ownAt + 1);
      merged.push(
        withComment(
          margins.apply(line).replace(/^( *)- /, `$1${dash}`),
          isOneForOne && ownAt < end ? (own[ownAt++] as string) : "",
          format,
        ),
      );
    }
    ownAt = Math.max(ownAt, end);
  }
  copyUpTo(own.length);
  return `${merged.join("\n")}\n`;
}
