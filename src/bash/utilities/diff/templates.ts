import { UsageError } from "../../runtime/errors.js";
import { rawByte } from "../../text/text.js";
import { type Comparison, type Stretch, stretches, withoutNewline } from "./changes.js";

type LineKind = "old" | "new" | "unchanged";

/** The values of `--old-line-format`, `--changed-group-format` and their like. */
interface Templates {
  lines: Record<LineKind, string | undefined>;
  groups: Record<LineKind | "changed", string | undefined>;
}

const directive = /%(?:c'(\\[0-7]{1,3}|[^\\])'|([-0]*)(\d{0,3})([doxX])([a-zA-Z])|([%<>=lL(]))|[^%]+|%/gs;
const lineKinds: Record<string, LineKind> = { "<": "old", ">": "new", "=": "unchanged" };
const radixes: Record<string, number> = { d: 10, o: 8, x: 16, X: 16 };

export function* templateFormat(comparison: Comparison, { lines, groups }: Templates): Generator<string> {
  const { changed } = groups;
  const removed = groups.old ?? changed ?? "%<";
  const added = groups.new ?? changed ?? "%>";
  const parts = (template: string): RegExpMatchArray[] => [...template.matchAll(directive)];
  const lineParts = new Map(Object.entries(lines).map(([kind, template = "%l\n"]) => [kind, parts(template)]));
  const [commonParts, removedParts, addedParts, changedParts] = [
    parts(groups.unchanged ?? "%="),
    parts(removed),
    parts(added),
    parts(changed ?? removed + added),
  ];
  for (const stretch of stretches(comparison)) {
    const [hasOld, hasNew] = [stretch.aStart < stretch.aEnd, stretch.bStart < stretch.bEnd];
    if (!hasOld && !hasNew) continue;
    for (const part of !stretch.changed ? commonParts : !hasNew ? removedParts : hasOld ? changedParts : addedParts) {
      const kind = lineKinds[part[6] ?? ""];
      if (!kind) {
        yield expand(part, (letter) => groupNumber(stretch, letter));
        continue;
      }
      const [file, start, end] =
        kind === "new" ? [comparison.b, stretch.bStart, stretch.bEnd] : [comparison.a, stretch.aStart, stretch.aEnd];
      for (let index = start; index < end; index++) {
        yield "";
        for (const linePart of lineParts.get(kind) ?? [])
          yield expandForLine(linePart, file[index] as string, index + 1);
      }
    }
  }
}

function expandForLine(part: RegExpMatchArray, line: string, number: number): string {
  if (part[6] === "L") return line;
  return part[6] === "l" ? withoutNewline(line) : expand(part, (letter) => (letter === "n" ? number : undefined));
}

function expand(part: RegExpMatchArray, numberFor: (letter: string) => number | undefined): string {
  const [whole, char, flags = "", width, radix = "d", letter, sign] = part;
  if (sign === "(") {
    throw new UsageError("conditions, %(A=B?T:E), are not supported in formats", {
      hint: "Give --old-group-format, --new-group-format and --changed-group-format apart.",
    });
  }
  if (char) return char.length > 1 ? rawByte(Number.parseInt(char.slice(1), 8) & 0xff) : char;
  const digits = letter && numberFor(letter)?.toString(radixes[radix]);
  if (!digits) return sign === "%" ? "%" : whole;
  const text = radix === "X" ? digits.toUpperCase() : digits;
  return flags.includes("-") ? text.padEnd(Number(width)) : text.padStart(Number(width), flags ? "0" : " ");
}

/** Small letters stand for the old file and capitals for the new. */
function groupNumber({ aStart, aEnd, bStart, bEnd }: Stretch, letter: string): number | undefined {
  const [start, end] = letter === letter.toLowerCase() ? [aStart, aEnd] : [bStart, bEnd];
  return { e: start, f: start + 1, l: end, m: end + 1, n: end - start }[letter.toLowerCase()];
}
