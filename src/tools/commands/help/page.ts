import type { Context } from "../../../bash/command/context.js";
import { UsageError } from "../../../bash/runtime/errors.js";
import type { Maybe } from "../../../bash/runtime/maybe.js";
import { isObject } from "../../../bash/text/json.js";
import { abridge, cleanText, clip, oneLine, withoutMarkup } from "../../../bash/text/prose.js";
import { quoteIfNeeded, singleQuote } from "../../../bash/text/quote.js";
import { preview } from "../../../bash/text/text.js";
import { mayDestroy, mayWrite } from "../../catalog/globs.js";
import type { CatalogTool } from "../../catalog/names.js";
import type { ToolDefinition } from "../../protocol/source.js";
import { flagFor, propertiesSpelt } from "../arguments/names.js";
import { alternativeSets } from "../arguments/violations.js";
import { keyPatterns, outline, typeText } from "../schema/notation.js";
import { type Shape, shapeOf } from "../schema/shape.js";
import { wrappedShape } from "../structured.js";
import { exampleOf } from "./example.js";
import { type Detail, FieldWriter, fieldHolder } from "./fields.js";
import { takesJson, usageOf } from "./lines.js";

const all = Number.POSITIVE_INFINITY;
const maxExample = 400;
/** The part of a page that may go to describing nested fields, which is where generated schemas run on. */
const nestedShare = 0.25;
/** Even an unfolded page has to end, whatever the schema. */
export const wholePage = 1_000_000;

/** Ever less detail, tried in turn until the page fits. `share` is the part of the page that the tool's description may take. */
const levels: (Detail & { share: number })[] = [
  { share: 1, depth: 20, about: all, nestedAbout: all, choices: all, keys: 60 },
  { share: 0.5, depth: 20, about: 500, nestedAbout: 200, choices: 60, keys: 60 },
  { share: 0.4, depth: 20, about: 300, nestedAbout: 100, choices: 30, keys: 60 },
  { share: 0.35, depth: 4, about: 300, nestedAbout: 0, choices: 30, keys: 60 },
  { share: 0.35, depth: 2, about: 200, nestedAbout: 0, choices: 20, keys: 80 },
  { share: 0.3, depth: 1, about: 200, nestedAbout: 0, choices: 12, keys: 60 },
  { share: 0.25, depth: 1, about: 60, nestedAbout: 0, choices: 6, keys: 150 },
  { share: 0.25, depth: 0, about: 200, nestedAbout: 0, choices: 12, keys: 300 },
  { share: 0.25, depth: 0, about: 60, nestedAbout: 0, choices: 8, keys: 150 },
  { share: 0.2, depth: 0, about: 0, nestedAbout: 0, choices: 4, keys: 0 },
];

const lines = (...texts: (string | false | undefined)[]): string =>
  texts.map((text) => (text ? `${text}\n` : "")).join("");

/** Several pages in one call share the cap, so that the later ones are not lost. */
export function printHelpPage(tool: CatalogTool, maxChars: number, io: Context, seen?: string): Maybe<void> {
  const page = helpPage(tool, maxChars, seen);
  if (maxChars < wholePage) io.stdout.offerShorter?.(page, (share) => helpPage(tool, share, seen));
  return io.print(page);
}

/** All that is needed to call the tool, in at most `maxChars`. `seen` is the shape of an earlier result. */
export function helpPage(tool: CatalogTool, maxChars: number, seen?: string): string {
  const { definition } = tool;
  const shape = shapeOf(definition.inputSchema);
  const description = withoutMarkup(cleanText(definition.description)) || oneLine(definition.title);
  const usage = `Usage: ${clip(usageOf(tool, false), maxChars / 4)}${effectOf(definition)}`;
  const notes = lines(
    alternativesLine(shape),
    freeFormLine(shape),
    exampleLine(tool, shape, description),
    resultLine(definition, seen),
  );
  const couldFit = shape.properties.size * "--a any\n".length < maxChars;
  for (const level of couldFit ? levels : []) {
    const writer = new FieldWriter(level, maxChars);
    writer.writeFlags(shape);
    if (writer.nestedProse > nestedShare * maxChars) continue;
    const more = (isCut: boolean): string => moreLine(tool, writer, isCut);
    const whole = `${lines(usage, description)}${writer.text}${notes}${more(false)}`;
    if (whole.length <= maxChars) return whole;
    const rest = `${writer.text}${notes}${more(true)}`;
    const room = maxChars - usage.length - rest.length - 2;
    if (room >= level.share * maxChars) return lines(usage, abridge(description, room)) + rest;
  }
  return namesOnly(tool, usage, description, maxChars);
}

/** One field of the arguments, such as `body.start`, or `undefined` if there is none. */
export function partPage(tool: CatalogTool, path: string, maxChars: number): string | undefined {
  const root = shapeOf(tool.definition.inputSchema);
  const field = findPart(root, path);
  if (!field) {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf(".")));
    if (!findPart(root, parent)) return undefined;
    throw new UsageError(`no field ${preview(path)}`, { hint: `Try: help ${tool.name} ${quoteIfNeeded(parent)}` });
  }
  const example = takesJson(field) ? exampleWord(field) : undefined;
  let page = "";
  for (const level of levels) {
    const writer = new FieldWriter({ ...level, depth: Math.max(1, level.depth), about: maxChars / 2 }, maxChars);
    writer.writeField(path, field, false, path, 0);
    page = writer.text + lines(example && `Example: ${example}`) + moreLine(tool, writer, false);
    if (page.length <= maxChars) return page;
  }
  const more = `\nAll: help --full ${tool.name}\n`;
  return clip(page, maxChars - more.length) + more;
}

function findPart(shape: Shape, path: string): Shape | undefined {
  const holder = fieldHolder(shape);
  for (let end = path.length; holder && end > 0; end = path.lastIndexOf(".", end - 1)) {
    const [name] = propertiesSpelt(holder, path.slice(0, end));
    const field = name === undefined ? undefined : holder.properties.get(name);
    if (field) return end === path.length ? field : findPart(field, path.slice(end + 1));
  }
  return undefined;
}

function namesOnly(tool: CatalogTool, usage: string, description: string, maxChars: number): string {
  const shape = shapeOf(tool.definition.inputSchema);
  const more = `One flag: help ${tool.name} FLAG. All: help --full, or --schema`;
  const flags = [...shape.properties.keys()].map((name) => flagFor(shape, name)).join(" ");
  const room = maxChars - usage.length - more.length - 4;
  const about = abridge(description, Math.max(room / 10, room - flags.length));
  return `${clip(lines(usage, about, clip(flags, room - about.length), more).trimEnd(), maxChars - 1)}\n`;
}

/** By the policy's rule, in which a tool that declares nothing may be destructive. */
function effectOf(tool: ToolDefinition): string {
  if (!mayWrite(tool)) return "  # read-only";
  return mayDestroy(tool) ? "  # destructive" : "";
}

function moreLine({ name }: CatalogTool, { shortened }: FieldWriter, isCut: boolean): string {
  if (shortened === undefined) return isCut ? `Abridged; all: help --full ${name}\n` : "";
  return `Abridged. One field: help ${name} ${quoteIfNeeded(shortened)} (all: help --full, --types or --schema)\n`;
}

function alternativesLine(shape: Shape): string | false {
  const sets = alternativeSets(shape).map((set) => set.map((name) => flagFor(shape, name)).join(" "));
  return sets.length > 0 && `Needs one of: ${clip([...new Set(sets)].join(" | "), 400)}`;
}

/** For a schema that says outright that it takes other keys. */
function freeFormLine(shape: Shape): string | false {
  const extras = shape.keyword("patternProperties") ?? shape.keyword("additionalProperties");
  if (shape.properties.size > 0) return isObject(extras) && !shape.extra.isAny && "Other keys go in --json '{…}'";
  const keys =
    shape.keyword("additionalProperties") === false ? `keys like ${keyPatterns(shape).join(" ")}` : "any keys";
  return Boolean(extras) && `--KEY ${typeText(shape.extra, 20)}: ${clip(keys, 200)}`;
}

function exampleWord(field: Shape, about = ""): string | undefined {
  const value = exampleOf(field, about);
  if (value === undefined) return undefined;
  const word = typeof value === "string" ? quoteIfNeeded(value) : JSON.stringify(value);
  if (word.length > maxExample || word !== oneLine(word)) return about ? exampleWord(field) : undefined;
  return typeof value === "object" && value !== null ? singleQuote(word) : word;
}

/** A whole valid call, for a tool that takes JSON. */
function exampleLine(tool: CatalogTool, root: Shape, about: string): string | undefined {
  const [shape = root] = root.variants;
  const wordFor = (name: string): string | undefined => exampleWord(shape.properties.get(name) as Shape, about);
  const json = [...shape.properties].filter(([, field]) => takesJson(field)).map(([name]) => name);
  const shown = json.find((name) => shape.required.includes(name)) ?? json.slice(0, 10).find(wordFor);
  if (shown === undefined) return undefined;
  const flags = [...new Set([...shape.required, shown])].map((name) => [flagFor(root, name), wordFor(name)]);
  const call = [tool.name, ...flags.flat()];
  // An optional flag may be the rival of a required one.
  const isTied = root.keyword("not") !== undefined || alternativeSets(root).flat().includes(shown);
  const isSafe = shape.required.includes(shown) || !isTied;
  if (isSafe && !call.includes(undefined) && call.join(" ").length <= 1.5 * maxExample)
    return `Example: ${call.join(" ")}`;
  const word = wordFor(shown);
  return word && `Example value: ${flagFor(root, shown)} ${word}`;
}

/** What the command prints, by its schema or else by an earlier result. */
export function resultLine(definition: ToolDefinition, seen: string | undefined): string | undefined {
  return declaredResult(definition) ?? (seen && `Printed earlier: ${seen}`);
}

function declaredResult({ outputSchema }: ToolDefinition): string | undefined {
  if (!isObject(outputSchema)) return undefined;
  const wrapped = wrappedShape(outputSchema);
  const shape = wrapped ?? shapeOf(outputSchema);
  if (shape.is("string") || shape.isAny) return undefined;
  const [[name, field] = [], other] = shape.properties;
  const mayWrapText = !wrapped && !other && field?.is("string");
  if (mayWrapText && /^(content|text)$/.test(`${name}`)) return undefined;
  const outlines = [2, 1].map((depth) => outline(shape, depth, false).replace(/^(\[\])?$/, () => typeText(shape, 8)));
  const shown = outlines.find((text) => text.length <= 300) ?? clip(outlines[1] as string, 300);
  return `Prints JSON: ${shown}${mayWrapText ? ", or only the string if it is the tool's whole text" : ""}`;
}
