import { escapeRegex, type Match, type Regex } from "../../pattern/regex.js";
import { type Task, wait } from "../../runtime/task.js";
import { charLength, sliceChars } from "../../text/text.js";
import { compileAwkRegex, type Runtime } from "./runtime.js";
import { asCsv, atMatches, FieldSpans, ofMatches, type Scan, type Splitter } from "./splitters.js";
import { AwkArray, type AwkValue, checkParsedSize, fatal, fromInput, toNumber } from "./values.js";

/** Literal text, and the numbers of the groups to put in. */
type Template = (string | number)[];

const shortText = 256;
const spans = new FieldSpans();

export function length(runtime: Runtime, value: AwkValue): number {
  if (value instanceof AwkArray) return value.size;
  const text = runtime.text(value);
  return runtime.charsBefore(text, text.length);
}

export function substr(runtime: Runtime, text: string, start: number, count = Number.POSITIVE_INFINITY): string {
  if (!(count >= 1)) return "";
  const from = start >= 1 ? Math.trunc(start) - 1 : 0;
  const to = from + Math.trunc(count);
  return runtime.isPlain(text) ? text.slice(from, to) : sliceChars(text, from, to);
}

export function index(runtime: Runtime, text: string, part: string): number {
  const at = runtime.ignoreCase ? text.toLowerCase().indexOf(part.toLowerCase()) : text.indexOf(part);
  return at < 0 ? 0 : runtime.charsBefore(text, at) + 1;
}

export function* match(runtime: Runtime, text: string, source: string, groups?: AwkArray): Task<number> {
  const { ignoreCase } = runtime;
  const regex = groups ? compileAwkRegex(source, { ignoreCase, offsets: true }, fatal) : runtime.regex(source);
  const found = yield* wait(regex.exec(text, runtime.budget, 0));
  const start = found ? runtime.charsBefore(text, found.start) + 1 : 0;
  runtime.variables.RSTART = start;
  runtime.variables.RLENGTH = found ? runtime.charsBefore(text, found.end) + 1 - start : -1;
  groups?.clear();
  if (found && groups) storeGroups(runtime, text, found, groups);
  return start;
}

function storeGroups(runtime: Runtime, text: string, found: Match, array: AwkArray): void {
  const separator = runtime.text(runtime.variables.SUBSEP);
  found.groups.forEach((group, number) => {
    if (group === undefined) return;
    array.set(number, fromInput(group));
    array.set(`${number}${separator}start`, runtime.charsBefore(text, found.starts?.[number] as number) + 1);
    array.set(`${number}${separator}length`, charLength(group));
  });
}

export function* split(
  runtime: Runtime,
  text: string,
  array: AwkArray,
  given?: Regex | string,
  gaps?: AwkArray,
): Task<number> {
  if (given === undefined && runtime.csv) return yield* splitWith(runtime, asCsv, text, array);
  const separator = given ?? runtime.text(runtime.variables.FS);
  if (typeof separator === "string" && (!gaps || separator === "")) {
    const splitter = runtime.splitterFor(separator);
    if (splitter.scan && !gaps && text.length < shortText) return splitAtOnce(splitter.scan, text, array);
    return yield* splitWith(runtime, splitter, text, array, gaps);
  }
  const splitter = separator === " " ? ofMatches(runtime.regex("[^ \t\n]+")) : atMatches(asRegex(runtime, separator));
  const count = yield* splitWith(runtime, splitter, text, array, gaps);
  for (const end of [0, count]) if (gaps?.find(end)?.value === "") gaps.delete(end);
  return count;
}

/** The usual case, without the cost of being able to pause. */
function splitAtOnce(scan: Scan, text: string, array: AwkArray): number {
  array.clear();
  spans.restart(text);
  if (text !== "") scan(text, spans, shortText);
  for (let index = 0; index < spans.count; index++) array.set(index + 1, fromInput(spans.slice(text, index)));
  return spans.count;
}

function asRegex(runtime: Runtime, separator: Regex | string): Regex {
  if (typeof separator !== "string") return separator;
  return runtime.regex(separator.length === 1 ? escapeRegex(separator) : separator);
}

export function patsplit(
  runtime: Runtime,
  text: string,
  array: AwkArray,
  regex?: Regex,
  gaps?: AwkArray,
): Task<number> {
  return splitWith(runtime, ofMatches(regex ?? runtime.regex(runtime.text(runtime.variables.FPAT))), text, array, gaps);
}

function* splitWith(
  runtime: Runtime,
  splitter: Splitter,
  text: string,
  array: AwkArray,
  gaps?: AwkArray,
): Task<number> {
  const gapTexts: string[] = [];
  const fields = text === "" ? [] : yield* splitter.split(text, runtime.budget, gaps && gapTexts);
  yield* runtime.fill(array, fields, fromInput);
  if (gaps) yield* runtime.fill(gaps, gapTexts, fromInput, 0);
  return fields.length;
}

/** `sub` and `gsub`, before the result is assigned. */
export function* substitute(
  runtime: Runtime,
  all: boolean,
  regex: Regex,
  replacement: string,
  text: string,
): Task<{ count: number; text: string }> {
  const matches = yield* findMatches(runtime, regex, text, all);
  if (matches.length === 0) return { count: 0, text };
  const template = parseTemplate(replacement, /(\\\\\\&|\\\\\\\\|\\\\(?=&)|\\&|&)/, (special) =>
    special === "&" ? 0 : special.replace(/\\(.)/g, "$1"),
  );
  return { count: matches.length, text: yield* replaceMatches(runtime, text, matches, template) };
}

export function* gensub(
  runtime: Runtime,
  regex: Regex,
  replacement: string,
  how: AwkValue,
  text: string,
): Task<string> {
  const all = /^g/i.test(runtime.text(how));
  const nth = Math.max(1, Math.trunc(toNumber(how)));
  const matches = yield* findMatches(runtime, regex, text, all || nth > 1);
  const template = parseTemplate(replacement, /(\\.|&)/s, (special) =>
    special === "&" ? 0 : /\d/.test(special) ? Number(special[1]) : special.slice(1),
  );
  return yield* replaceMatches(runtime, text, all ? matches : matches.slice(nth - 1, nth), template);
}

function* findMatches({ budget }: Runtime, regex: Regex, text: string, all: boolean): Task<readonly Match[]> {
  if (all) return yield* wait(regex.matchAll(text, budget));
  const first = yield* wait(regex.exec(text, budget, 0));
  return first ? [first] : [];
}

function parseTemplate(source: string, specials: RegExp, meaning: (special: string) => string | number): Template {
  if (!source.includes("&") && !source.includes("\\")) return [source];
  checkParsedSize("a replacement with & or \\", source);
  return source.split(specials).map((piece, position) => (position % 2 === 0 ? piece : meaning(piece)));
}

function* replaceMatches(runtime: Runtime, text: string, matches: readonly Match[], template: Template): Task<string> {
  let result = "";
  let at = 0;
  for (const { start, end, groups } of matches) {
    result += text.slice(at, start);
    for (const part of template)
      result = runtime.sized(result + (typeof part === "string" ? part : (groups[part] ?? "")));
    at = end;
    const turn = runtime.budget.spend(template.length);
    if (turn) yield turn;
  }
  return runtime.sized(result + text.slice(at));
}
