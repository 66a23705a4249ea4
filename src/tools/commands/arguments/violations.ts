import { getOwn, isObject, type JsonObject, pointerKeys, typeOf } from "../../../bash/text/json.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import { closestNames } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import type { Violation } from "../schema/checker.js";
import { choiceList, constraints, keyPatterns, outline, typeText } from "../schema/notation.js";
import { choicesOf, type Shape } from "../schema/shape.js";
import type { ArgumentDraft } from "./assemble.js";
import { flagFor, placeName } from "./names.js";
import { repeatAdvice } from "./values.js";

const maxChoices = 30;
const maxLines = 100;

/** A value in the arguments, with what the schema says of it. */
interface Place {
  path: string[];
  value: unknown;
  /** Narrowed to the alternatives that the value is evidently meant for. */
  shape: Shape;
  /** The same without narrowing. */
  declared: Shape;
}

/** Adds a line for each real fault. A validator also complains on behalf of alternatives that were never meant. */
export function explainViolations(violations: readonly Violation[], root: Shape, draft: ArgumentDraft): void {
  const lines = new Set<string>();
  const unclear = new Set<string>();
  for (const violation of violations) {
    if (lines.size >= maxLines) break;
    const place = locate(root, draft.values, pointerKeys(violation.instancePath));
    const property = place.path[0] ?? violation.params.missingProperty ?? violation.params.additionalProperty;
    const isTold = draft.explained.has(property) || (draft.explained.has(undefined) && place.path.length === 0);
    if (isTold || (property === undefined && draft.faults.length > 0)) continue;
    const line = explain(violation, place, root);
    if (line) lines.add(line);
    else unclear.add(`${placeName(root, place.path)}: ${oneLine(violation.message)}`);
  }
  draft.faults.push(...(lines.size > 0 ? lines : unclear));
}

function locate(root: Shape, values: JsonObject, path: string[]): Place {
  let declared = root;
  let value: unknown = values;
  for (const key of path) {
    const shape = narrow(declared, value);
    declared = Array.isArray(value)
      ? (shape.tuple[Number(key)] ?? shape.items)
      : (shape.properties.get(key) ?? shape.extra);
    value = getOwn(value as object, key);
  }
  return { path, value, shape: narrow(declared, value), declared };
}

/** Keeps the alternatives of the value's type, and of those the ones whose fixed fields, such as `type`, it has. */
function narrow(shape: Shape, value: unknown): Shape {
  if (shape.branches.length === 1) return shape;
  const agrees = (variant: Shape): boolean =>
    [...variant.properties].every(([name, { branches }]) => {
      const given = isObject(value) ? getOwn(value, name) : undefined;
      return given === undefined || branches.some((branch) => choicesOf(branch)?.includes(given) ?? true);
    });
  return shape.keeping((variant) => variant.types.has(typeOf(value))).keeping(agrees);
}

function shown(value: unknown): string {
  return typeof value === "string" ? preview(value) : clip(JSON.stringify(value), 60);
}

function missingLine(root: Shape, path: readonly string[], field: Shape): string {
  const facts = [typeText(field, maxChoices), clip(outline(field, 1).replace(/^\[\]$/, ""), 200)].filter(Boolean);
  return `missing ${placeName(root, path)} (${facts.join(" ")})`;
}

function explain({ keyword, params, message }: Violation, place: Place, root: Shape): string | undefined {
  const { path, value, shape } = place;
  const name = placeName(root, path);
  switch (keyword) {
    case "required": {
      const missing: string = params.missingProperty;
      if (!shape.required.includes(missing) && shape.branches.length > 1) return undefined;
      const field = shape.properties.get(missing);
      return field && (shape.required.includes(missing) || shape.keyword("if") || shape.keyword("dependentSchemas"))
        ? missingLine(root, [...path, missing], field)
        : undefined;
    }
    case "additionalProperties":
    case "unevaluatedProperties":
      return unknownKey(
        params.additionalProperty ?? params.unevaluatedProperty,
        place,
        path.length > 0 ? name : "--json",
      );
    case "type":
    case "enum":
    case "const":
      return wrongValue(keyword, place, name);
    case "anyOf":
    case "oneOf":
      return params.passingSchemas
        ? `${name}: only one of these may be given: ${forms(place, root)}`
        : noForm(place, root);
    case "if":
      return undefined;
    case "pattern": {
      const format = oneLine(shape.keyword("format"));
      return `${name}: ${shown(value)} must ${format ? `be in ${format} format` : `match /${clip(oneLine(params.pattern), 200)}/`}`;
    }
    default: {
      const bounds = /^(min|max|exclusive)/.test(keyword) ? constraints(shape, 0).join(", ") : "";
      const subject = path.length > 0 ? `${name}: ${shown(value)}` : name;
      return `${subject} ${bounds ? `is out of bounds (${bounds})` : oneLine(message)}`;
    }
  }
}

function unknownKey(key: string, { shape }: Place, name: string): string | undefined {
  if (shape.properties.has(key)) return undefined;
  const keys = [...shape.properties.keys()];
  const near = closestNames(key, keys);
  const allowed = clip([...keys, ...keyPatterns(shape)].join(" "), 300) || "none";
  const advice = near.length > 0 ? `did you mean ${near.join(" or ")}?` : `keys: ${allowed}`;
  return `${name}: unknown key ${preview(key)}; ${oneLine(advice)}`;
}

function wrongValue(keyword: string, { value, shape, declared }: Place, name: string): string | undefined {
  const lists = shape.branches.map(choicesOf);
  const isInteger = (variant: Shape): boolean => typeText(variant, 0) === "integer";
  const typeFits = shape.types.has(typeOf(value)) && (Number.isInteger(value) || !shape.variants.every(isInteger));
  if (typeFits && (keyword === "type" || lists.some((list) => list?.includes(value) ?? true))) return undefined;
  if (!typeFits || declared.types.size > 1) return `${name}: ${shown(value)} must be ${typeText(declared, maxChoices)}`;
  const choices = [...new Set(lists.flat())];
  const near = choices.length > maxChoices ? closestNames(String(value), choices.map(String)) : [];
  const advice = name.endsWith("]") && String(value).includes(",") ? repeatAdvice : "";
  return `${name}: ${shown(value)} must be ${choiceList([...new Set([...near, ...choices])], maxChoices)}${advice}`;
}

/** What tells the alternatives of an object apart: the properties that only some of them require. */
export function alternativeSets(shape: Shape): string[][] {
  const sets = shape.variants
    .filter((variant) => variant.types.has("object"))
    .map((variant) => variant.required.filter((name) => !shape.required.includes(name)));
  return sets.length > 1 && sets.every((set) => set.length > 0) ? sets : [];
}

function forms({ path, shape }: Place, root: Shape): string {
  const label = (name: string): string => (path.length === 0 ? flagFor(root, name) : oneLine(name));
  const sets = alternativeSets(shape).map((set) => set.map(label).join(" "));
  return clip([...new Set(sets)].join(" | "), 300) || typeText(shape, maxChoices);
}

function noForm(place: Place, root: Shape): string | undefined {
  const { path, value, shape } = place;
  const sets = isObject(value) ? alternativeSets(shape) : [];
  if (sets.length === 0 || sets.some((set) => set.every((name) => Object.hasOwn(value as object, name))))
    return undefined;
  return `${path.length > 0 ? `${placeName(root, path)}: ` : ""}needs one of: ${forms(place, root)}`;
}
