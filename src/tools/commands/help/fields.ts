import { abridge, clip, oneLine, withoutMarkup } from "../../../bash/text/prose.js";
import { flagFor } from "../arguments/names.js";
import { constraints, literal, outline, typeText } from "../schema/notation.js";
import { choicesOf, type Shape } from "../schema/shape.js";
import { isSetByServer, wordsOf } from "./relevance.js";

/** A list of keys with less room would name too few to be of use. */
const minKeyList = 100;

/** How much a page says. */
export interface Detail {
  /** The levels of nested fields that are shown. */
  depth: number;
  /** The longest description of a top-level field, and of a nested one. */
  about: number;
  nestedAbout: number;
  choices: number;
  /** The longest list of keys that stands in for folded fields. */
  keys: number;
}

/** The object, or objects, whose fields belong under a field: its own, its items' or its map values'. */
export function fieldHolder(shape: Shape): Shape | undefined {
  let holder = shape;
  for (let hops = 0; hops < 4 && !holder.isAny; hops++) {
    if (holder.properties.size > 0) return holder;
    holder = holder.types.has("array") ? holder.items : holder.extra;
  }
  return undefined;
}

/** Writes the fields of a shape as indented lines, until they pass `maxChars`. */
export class FieldWriter {
  text = "";
  /** The characters spent on describing nested fields. */
  nestedProse = 0;
  /** The path of a field that lost some of its fields, words or choices. */
  shortened: string | undefined;
  private readonly detail: Detail;
  private readonly maxChars: number;
  /** Where each object was first shown. It also ends recursion. */
  private readonly shown = new Map<string, string>();
  private readonly described = new Map<string, string>();

  constructor(detail: Detail, maxChars: number) {
    this.detail = detail;
    this.maxChars = maxChars;
  }

  private get isAbridged(): boolean {
    return Number.isFinite(this.detail.nestedAbout);
  }

  writeFlags(root: Shape): void {
    const required = new Set(root.required);
    this.shown.set(identityOf(root), "the arguments");
    for (const [name, field] of requiredFirst(root)) {
      const flag = flagFor(root, name);
      this.writeField(flag, field, required.has(name), flag.replace(/^'?--|'$/g, ""), 0);
    }
  }

  writeField(label: string, field: Shape, isRequired: boolean, path: string, level: number): void {
    if (this.text.length > this.maxChars) return;
    const holder = fieldHolder(field);
    const twin = holder && this.shown.get(identityOf(holder));
    const isMinor = level > 0 && !isRequired && this.isAbridged && isSetByServer(label, field);
    const isFolded = holder && !twin && (level >= this.detail.depth || isMinor);
    const facts = [
      this.typeOf(field, path, level > 0 && !isRequired) +
        (isFolded ? ` ${foldedKeys(holder, isMinor ? minKeyList : this.detail.keys)}` : twin ? ` like ${twin}` : ""),
      isRequired && "required",
      ...constraints(field, this.detail.about),
      defaultOf(field),
      field.keyword("deprecated") === true && "deprecated",
    ];
    const about = this.describe(field, path, level > 0 ? this.detail.nestedAbout : this.detail.about);
    if (level > 0) this.nestedProse += about.length;
    this.writeLine(level, `${label} ${facts.filter(Boolean).join(", ")}${about && `: ${about}`}`);
    if (isFolded) this.shortened ??= path;
    else if (holder && !twin) {
      this.shown.set(identityOf(holder), path);
      this.writeChildren(holder, path, level + 1);
    }
  }

  private writeChildren(holder: Shape, path: string, level: number): void {
    const forms = holder.variants.filter((variant) => variant.properties.size > 0);
    for (const [index, form] of forms.entries()) {
      if (forms.length > 1) this.writeLine(level, index === 0 ? "either:" : "or:");
      const required = new Set(form.required);
      const minor: string[] = [];
      for (const [name, field] of requiredFirst(form)) {
        const isOptionalValue = !required.has(name) && !fieldHolder(field);
        if (this.isAbridged && isOptionalValue && isSetByServer(name, field)) minor.push(literal(name));
        else this.writeField(literal(name), field, required.has(name), `${path}.${oneLine(name)}`, level);
      }
      if (minor.length > 0) this.writeLine(level, `(rarely sent: ${minor.join(" ")})`);
    }
  }

  private writeLine(level: number, line: string): void {
    this.text += `${" ".repeat(level)}${line}\n`;
  }

  private typeOf(field: Shape, path: string, isNestedOption: boolean): string {
    const type = typeText(field, this.detail.choices);
    if (/\|…\d+ more/.test(type)) this.shortened ??= path;
    // Generated schemas make nearly every optional field nullable.
    return isNestedOption ? type.replace(/\|null$/, "") : type;
  }

  private describe(field: Shape, path: string, max: number): string {
    const ofItems = field.types.has("array") && !field.isAny ? field.items.keyword("description") : undefined;
    const whole = withoutMarkup(oneLine(field.keyword("description") ?? ofItems)) || choiceNotes(field);
    if (onlyRepeats(whole, path)) return "";
    const earlier = this.described.get(whole);
    if (earlier !== undefined && earlier.length + 10 < Math.min(max, whole.length)) return `see ${earlier}`;
    this.described.set(whole, path);
    if (whole.length > max) this.shortened ??= path;
    return abridge(whole, max).replace(/(?<!\.)\.(?=…?$)/, "");
  }
}

/** What stands for folded fields: their outline, or else as many of the more useful names as fit. */
function foldedKeys(holder: Shape, max: number): string {
  const whole = outline(holder, 1);
  if (whole.length <= max) return whole;
  if (max < minKeyList) return "{…}";
  const useful = requiredFirst(holder)
    .slice(0, max)
    .filter(([name, field]) => holder.required.includes(name) || !isSetByServer(name, field));
  const names = useful.map(([name]) => `${literal(name)},`).join("");
  return `{${names.slice(0, names.lastIndexOf(",", max) + 1)}…}`;
}

/** Whether a description says no more than the field's name, as "The ID of the user" does for `userId`. */
function onlyRepeats(description: string, path: string): boolean {
  const known = new Set([...wordsOf(path), "", "the", "a", "an", "of", "for", "s"]);
  return description.length < 100 && wordsOf(description).every((word) => known.has(word));
}

const identities = new WeakMap<Shape, string>();

/** The same for objects with the same fields, whether by `$ref` or written out again. */
function identityOf(holder: Shape): string {
  const identity =
    identities.get(holder) ?? JSON.stringify(holder.branches.map(({ properties, required }) => [properties, required]));
  identities.set(holder, identity);
  return identity;
}

function requiredFirst({ properties, required }: Shape): [string, Shape][] {
  const names = new Set(required);
  return [...properties].sort(([left], [right]) => Number(names.has(right)) - Number(names.has(left)));
}

function defaultOf(field: Shape): string | false {
  const value = field.keyword("default");
  return value !== undefined && value !== null && `default ${clip(literal(value), 80)}`;
}

/** The titles of choices that are written as alternatives, each with its own. */
function choiceNotes({ branches }: Shape): string {
  const titled = branches.filter((branch) => branch.title && choicesOf(branch)?.length === 1);
  return titled.map((branch) => `${literal(choicesOf(branch)?.[0])}=${oneLine(branch.title)}`).join(", ");
}
