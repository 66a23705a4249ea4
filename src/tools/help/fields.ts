import { flagFor } from "../arguments/names.js";
import { abridge, clip, oneLine } from "../prose.js";
import { constraints, literal, typeText } from "../schema/notation.js";
import { choicesOf, type Shape } from "../schema/shape.js";

/** How much a page says. */
export interface Detail {
  /** The levels of nested fields that are shown. */
  depth: number;
  /** The longest description of a top-level field, and of a nested one. */
  about: number;
  nestedAbout: number;
  choices: number;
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
  /** The paths of the fields whose own fields were left out. */
  readonly folded: string[] = [];
  /** Whether any words or choices were left out. */
  isAbridged = false;
  private readonly detail: Detail;
  private readonly maxChars: number;
  /** Where each object was first shown. It also ends recursion. */
  private readonly shown = new Map<unknown, string>();

  constructor(detail: Detail, maxChars: number) {
    this.detail = detail;
    this.maxChars = maxChars;
  }

  writeFlags(root: Shape): void {
    this.shown.set(root.branches[0]?.properties, "the arguments");
    for (const [name, field] of requiredFirst(root)) {
      const flag = flagFor(root, name);
      this.writeField(flag, field, root.required.includes(name), flag.replace(/^(')?--/, "$1"), 0);
    }
  }

  writeField(label: string, field: Shape, isRequired: boolean, path: string, level: number): void {
    if (this.text.length > this.maxChars) return;
    const holder = fieldHolder(field);
    const identity = holder?.branches.find((branch) => branch.properties)?.properties;
    const twin = identity && holder.variants.length <= 2 ? this.shown.get(identity) : undefined;
    const isFolded = holder && !twin && level >= this.detail.depth;
    const facts = [
      this.typeOf(field) + (isFolded ? " {…}" : twin ? ` like ${twin}` : ""),
      isRequired && "required",
      ...constraints(field, this.detail.about),
      defaultOf(field),
      field.keyword("deprecated") === true && "deprecated",
    ];
    const about = this.describe(field, level > 0 ? this.detail.nestedAbout : this.detail.about);
    this.writeLine(level, `${label} ${facts.filter(Boolean).join(", ")}${about && `: ${about}`}`);
    if (isFolded) this.folded.push(path);
    else if (holder && !twin) {
      this.shown.set(identity, path);
      this.writeChildren(holder, path, level + 1);
    }
  }

  private writeChildren(holder: Shape, path: string, level: number): void {
    const forms = holder.variants.filter((variant) => variant.properties.size > 0);
    for (const [index, form] of forms.entries()) {
      if (forms.length > 1) this.writeLine(level, index === 0 ? "either:" : "or:");
      for (const [name, field] of requiredFirst(form)) {
        this.writeField(literal(name), field, form.required.includes(name), `${path}.${oneLine(name)}`, level);
      }
    }
  }

  private writeLine(level: number, line: string): void {
    this.text += `${" ".repeat(level)}${line}\n`;
  }

  private typeOf(field: Shape): string {
    const type = typeText(field, this.detail.choices);
    if (/\|…\d+ more/.test(type)) this.isAbridged = true;
    return type;
  }

  private describe(field: Shape, max: number): string {
    const ofItems = field.types.has("array") && !field.isAny ? field.items.keyword("description") : undefined;
    const whole = oneLine(field.keyword("description") ?? ofItems) || choiceNotes(field);
    if (whole.length > max) this.isAbridged = true;
    return abridge(whole, max).replace(/(?<!\.)\.$/, "");
  }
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
