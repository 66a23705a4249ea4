import * as z from "zod/mini";
import { nearestKey } from "../../bash/text/suggest.js";
import { ConfigError } from "./errors.js";

type Path = readonly PropertyKey[];
type Issue = z.core.$ZodIssue;

const typeNames: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "an object",
  record: "an object",
};

function nameOfType(type: string): string {
  return typeNames[type] ?? `a ${type}`;
}

/** The kind of a value and never the value, which may be a secret. */
function kindOf(value: unknown): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "number" && !Number.isInteger(value)) return String(value);
  return nameOfType(Array.isArray(value) ? "array" : typeof value);
}

export function showPath(path: Path): string {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return steps.join("").slice(1) || "the config";
}

/** The fields of an object's schema, also where it is optional or has a default. */
function shapeOf(schema: z.core.$ZodType): z.core.$ZodShape {
  const { shape, innerType } = schema._zod.def as { shape?: z.core.$ZodShape; innerType?: z.core.$ZodType };
  return shape ?? (innerType ? shapeOf(innerType) : {});
}

/** Zod's issues do not carry their schema, so the known keys are put in the message for `describe` to read. */
function knownKeysOf(issue: z.core.$ZodRawIssue): string {
  if (issue.code !== "unrecognized_keys") return "is not valid";
  return Object.entries(shapeOf(issue.inst as z.core.$ZodType))
    .flatMap(([key, field]) => [key, ...Object.keys(shapeOf(field)).map((inner) => `${key}.${inner}`)])
    .join(", ");
}

/** `known` has the keys that may stand there, and those inside them as `outer.inner`. */
export function unknownKey(path: Path, known: readonly string[]): string {
  const key = String(path.at(-1));
  const outer = known.find((each) => each.endsWith(`.${key}`))?.split(".")[0];
  if (outer) return `${showPath(path)}: unknown key. Put it inside "${outer}".`;
  const here = known.filter((each) => !each.includes("."));
  const suggestion = nearestKey(key, here);
  const fix = suggestion ? `Did you mean "${suggestion}"?` : `The keys here are: ${here.join(", ")}.`;
  return `${showPath(path)}: unknown key. ${fix}`;
}

function causeOf(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return `is missing. Give ${nameOfType(issue.expected)}`;
      return `must be ${nameOfType(issue.expected)}, not ${kindOf(issue.input)}`;
    case "invalid_value":
      return `must be ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
    case "too_small":
      if (issue.origin !== "number") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}`;
    case "invalid_format":
      return issue.format === "url" ? "must be an HTTP address" : issue.message;
    default:
      return issue.message;
  }
}

function describe(issue: Issue, parent: Path): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => unknownKey([...path, key], issue.message.split(", ")));
  }
  if (issue.code !== "invalid_union") return [`${showPath(path)}: ${causeOf(issue)}.`];
  // Of a union's branches, the user meant the one whose error is about something inside the value.
  const meant = issue.errors.find(([first]) => first?.path.length || first?.code === "unrecognized_keys");
  return (meant ?? issue.errors[0] ?? []).flatMap((inner) => describe(inner, path));
}

/** Gives the checked value, or throws a `ConfigError` with a line for each of the first few faults. */
export function validate<T extends z.ZodMiniType>(schema: T, value: unknown, path: Path = []): z.output<T> {
  const result = z.safeParse(schema, value, { reportInput: true, error: knownKeysOf });
  if (result.success) return result.data;
  const lines = result.error.issues.flatMap((issue) => describe(issue, path));
  throw new ConfigError(lines.slice(0, 5).join("\n"));
}
