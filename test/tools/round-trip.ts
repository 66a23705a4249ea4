import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { isObject, tryJson } from "../../src/bash/text/json.js";
import { singleQuote } from "../../src/bash/text/quote.js";
import { choicesOf, shapeOf } from "../../src/tools/commands/schema/shape.js";

const awkward = [
  "007",
  "1e5",
  "@ana",
  "- item",
  "-5",
  "--",
  "",
  " a ",
  "true",
  "null",
  "a=b",
  '"q"',
  "it's",
  "$&",
  "a\nb",
];
const patterned = ["2030-01-31", "2030-01-31T09:00:00Z", "a@example.com", "123e4567-e89b-42d3-a456-426614174000"];
const strings = fc.oneof(fc.constantFrom(...awkward, "[1]", "{}", "é😀"), fc.string());

/** Proposes values. Whether they are valid is for a validator of the test's own to say. */
function valuesOf(shape, depth) {
  const options = shape.variants.flatMap((variant) => {
    const [branch] = variant.branches;
    const choices = choicesOf(branch);
    return choices
      ? [fc.constantFrom(...choices)]
      : [...variant.types].map((type) => ofType(type, variant, branch, depth));
  });
  return options.length > 0 ? fc.oneof(...options) : fc.constant(null);
}

/** fast-check cannot generate from a pattern that looks around. */
const matching = (pattern) =>
  /\(\?<?[=!]/.test(pattern) ? fc.constant("abc") : fc.stringMatching(new RegExp(pattern));

function ofType(type, shape, branch, depth) {
  if (type === "string" && branch.pattern) return fc.oneof(fc.constantFrom(...patterned), matching(branch.pattern));
  if (type === "string") return strings.map((text) => text.padEnd(branch.minLength ?? 0, "x"));
  if (type === "boolean") return fc.boolean();
  if (type === "null" || depth > 6) return fc.constant(null);
  if (type === "number") {
    const min = Math.ceil(branch.minimum ?? (branch.exclusiveMinimum ?? -1000) + 1);
    const whole = fc.bigInt(BigInt(min), BigInt(Math.floor(branch.maximum ?? 2 ** 53 - 1))).map(Number);
    return branch.type === "number"
      ? fc.oneof(
          whole,
          fc.integer({ min: 1, max: 999 }).map((n) => n / 10),
        )
      : whole;
  }
  const lazy = (inner) => fc.constant(null).chain(() => valuesOf(inner, depth + 1));
  if (type === "array") {
    if (shape.tuple.length > 0) return fc.tuple(...shape.tuple.map(lazy));
    const minLength = branch.minItems ?? 0;
    return fc.array(lazy(shape.items), { minLength, maxLength: Math.max(minLength, depth > 3 ? 0 : 2) });
  }
  const names = [...shape.properties.keys()];
  const optional = names.filter((name) => !shape.required.includes(name));
  const isOpen = names.length === 0 && shape.extra.types.size > 0;
  const offered = depth > 3 ? [] : isOpen ? ["key", "otherKey"] : optional;
  return fc.subarray(offered, { maxLength: Math.min(offered.length, 4) }).chain((chosen) => {
    const entry = (name) => lazy(shape.properties.get(name) ?? shape.extra).map((value) => [name, value]);
    return fc.tuple(...[...shape.required, ...chosen].map(entry)).map(Object.fromEntries);
  });
}

/** Every way of writing one value that the contract promises, each as shell words. */
function renderings(flag, value, shape) {
  const joined = (text) => singleQuote(`--${flag}=${text}`);
  const apart = (text) => (text.startsWith("--") ? joined(text) : `${singleQuote(`--${flag}`)} ${singleQuote(text)}`);
  if (typeof value === "string") {
    if (shape.types.size > 1 && tryJson(value) !== undefined) return [];
    return [joined(value), apart(value), `${singleQuote(`--${flag}-file`)} <(printf %s ${singleQuote(value)})`];
  }
  const ways = [joined(JSON.stringify(value)), apart(JSON.stringify(value))];
  if (typeof value === "boolean" && shape.properties.size === 0 && shape.is("boolean")) {
    ways.push(singleQuote(value ? `--${flag}` : `--no-${flag}`));
  }
  const isPlainItem = (item) =>
    typeof item === "string" ? shape.items.types.size === 1 && item.trim()[0] !== "[" : !Array.isArray(item);
  if (
    Array.isArray(value) &&
    value.length > 0 &&
    shape.types.size === 1 &&
    shape.tuple.length === 0 &&
    value.every(isPlainItem)
  ) {
    ways.push(value.map((item) => apart(typeof item === "string" ? item : JSON.stringify(item))).join(" "));
  }
  if (isObject(value) && Object.keys(value).length > 0) {
    const parts = Object.entries(value).map(([key, inner]) => {
      const field = shape.properties.get(key);
      return field && renderings(`${flag}.${key}`, inner, field).at(-1);
    });
    if (parts.every(Boolean)) ways.push(parts.join(" "));
  }
  return ways;
}

function commandLine(name, args, shape, picks) {
  const pick = (options) => options[picks.next().value % options.length];
  const words = [];
  const rest = [];
  for (const [key, value] of Object.entries(args)) {
    const kebab = key.replace(/(?<=[a-z])(?=[A-Z])|(?<=[a-z])_(?=[a-z])/g, "-").toLowerCase();
    const bare = (text) => text.toLowerCase().replace(/[^a-z]/g, "");
    const isUnique = [...shape.properties.keys()].filter((other) => bare(other) === bare(key)).length === 1;
    const flag = isUnique && /^[a-z]+([A-Z_][a-z]+)*$/.test(key) ? pick([key, kebab, kebab.replaceAll("-", "_")]) : key;
    const ways = renderings(flag, value, shape.properties.get(key) ?? shape.extra);
    if (ways.length > 0) words.push(pick(ways));
    else rest.push([key, value]);
  }
  if (rest.length > 0 && shape.properties.has("json")) return undefined;
  if (rest.length > 0) words.push(`--json ${singleQuote(JSON.stringify(Object.fromEntries(rest)))}`);
  return [name, ...words].join(" ");
}

/** A validator for the schema as the server wrote it. */
export function strictChecker({ $schema, ...schema }) {
  const Class = String($schema).includes("draft-07") ? Ajv : Ajv2020;
  return new Class({ strict: false, validateFormats: false, validateSchema: false, unicodeRegExp: false }).compile(
    schema,
  );
}

/** Checks that generated valid arguments, written as flags, reach the tool exactly. Gives the number of calls checked. */
export async function checkRoundTrips(shell, name, schema, numRuns, isValid = strictChecker(schema)) {
  const shape = shapeOf(schema);
  const cases = fc.tuple(valuesOf(shape, 0), fc.infiniteStream(fc.nat(1000)));
  let checked = 0;
  for (const [args, picks] of fc.sample(cases, { seed: 1, numRuns })) {
    const script = isObject(args) && isValid(args) && commandLine(name, args, shape, picks);
    if (!script) continue;
    const { calls, stderr } = await shell.run(script);
    assert.deepEqual(calls, [args], `${script}\n${stderr}${JSON.stringify(calls)}`);
    checked++;
  }
  return checked;
}
