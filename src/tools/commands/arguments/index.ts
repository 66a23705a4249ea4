import type { Context } from "../../../bash/command/context.js";
import { UsageError } from "../../../bash/runtime/errors.js";
import { after, each, type Maybe } from "../../../bash/runtime/maybe.js";
import { type JsonObject, pointerKeys, setOwn } from "../../../bash/text/json.js";
import { clip } from "../../../bash/text/prose.js";
import type { CatalogTool } from "../../catalog/names.js";
import { holdsLongInteger, mapLongIntegers } from "../../protocol/exact-numbers.js";
import type { Violation } from "../schema/checker.js";
import { choicesOf, type Shape, shapeOf } from "../schema/shape.js";
import { validate } from "../schema/validate.js";
import { type Ambiguity, ArgumentDraft, assemble } from "./assemble.js";
import type { CommandLine } from "./command-line.js";
import { sendDefaults } from "./defaults.js";
import { flagFor } from "./names.js";
import { placeOperands } from "./operands.js";
import { refuseMisspeltKeys, refuseUnknownFlags } from "./unknown.js";
import { explainViolations } from "./violations.js";
import { warningsAbout } from "./warnings.js";

const unchecked = "its schema could not be applied, so the arguments are sent unchecked";
const maxFaults = 12;

/** The arguments that a command line gives, checked. Every fault is in the one `UsageError`. */
export function argumentsOf(
  tool: CatalogTool,
  words: readonly string[],
  line: CommandLine,
  io: Context,
): Maybe<JsonObject> {
  const schema = tool.definition.inputSchema;
  const shape = shapeOf(schema);
  const draft = new ArgumentDraft();
  if (line.unknown.length > 0) refuseUnknownFlags(line.unknown, shape, draft);
  for (const { target, fault } of line.incomplete) draft.refuse(fault, target.path[0]);
  if (line.operands.length > 0) placeOperands(tool.name, words, line, shape, draft);

  const check = (): Maybe<Violation[] | undefined> => {
    sendDefaults(shape, draft.values);
    return validate(schema, rounded(draft.values), draft.size, io.budget);
  };
  const finish = (violations: Violation[] | undefined): Maybe<JsonObject> => {
    const { values } = draft;
    draft.values = rounded(values);
    if (draft.values !== values && !tool.source.takesLongIntegers) refuseLongIntegers(shape, values, draft);
    refuseMisspeltKeys(shape, draft);
    explainViolations(violations ?? plainViolations(shape, draft.values), shape, draft);
    if (draft.faults.length > 0) throw refusal(tool.name, draft.faults);
    const warnings = violations ? warningsAbout(line.flags, draft.values) : [unchecked];
    return after(
      each(warnings, (warning) => io.warn(warning)),
      () => values,
    );
  };
  return after(assemble(line.flags, draft, io), () =>
    after(draft.ambiguities.length > 0 ? chooseReadings(draft.ambiguities, check) : check(), finish),
  );
}

/** The arguments as a validator can read them. */
function rounded(values: JsonObject): JsonObject {
  return holdsLongInteger(values) ? mapLongIntegers(values, Number) : values;
}

function refuseLongIntegers(shape: Shape, values: JsonObject, draft: ArgumentDraft): void {
  for (const [name, value] of Object.entries(values)) {
    mapLongIntegers(value, (digits) =>
      draft.refuse(`${flagFor(shape, name)}: ${clip(digits, 40)} cannot be sent exactly to this tool`, name),
    );
  }
}

/** Falls back to the text where the JSON reading is refused. Where both are, the JSON's faults are the telling ones. */
async function chooseReadings(
  ambiguities: Ambiguity[],
  check: () => Maybe<Violation[] | undefined>,
): Promise<Violation[] | undefined> {
  let violations = await check();
  let refused = ambiguities;
  for (const reading of ["text", "json"] as const) {
    const paths = (violations ?? []).map(({ instancePath }) => pointerKeys(instancePath));
    refused = refused.filter(({ path }) => paths.some((faulty) => path.every((key, at) => faulty[at] === key)));
    if (refused.length === 0) break;
    for (const ambiguity of refused)
      setOwn(ambiguity.holder, ambiguity.path.at(-1) as string, ambiguity.reading[reading]);
    violations = await check();
  }
  return violations;
}

/** What can be checked without a validator. */
function plainViolations({ required, properties }: Shape, values: JsonObject): Violation[] {
  const isUnlisted = ([name, value]: [string, unknown]): boolean =>
    typeof value !== "object" &&
    properties.get(name)?.branches.every((branch) => choicesOf(branch)?.includes(value) === false) === true;
  const pointerTo = (name: string): string => `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  return [
    ...required
      .filter((name) => !Object.hasOwn(values, name))
      .map((missingProperty) => ({ keyword: "required", instancePath: "", params: { missingProperty } })),
    ...Object.entries(values)
      .filter(isUnlisted)
      .map(([name]) => ({ keyword: "enum", instancePath: pointerTo(name), params: {} })),
  ];
}

function refusal(name: string, faults: readonly string[]): UsageError {
  const rest = faults.length - maxFaults;
  const lines = rest > 1 ? [...faults.slice(0, maxFaults), "and more"] : faults;
  return new UsageError(lines.join("\n"), { hint: `The tool was not called. See ${name} --help` });
}
