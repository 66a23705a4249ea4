import type { CatalogTool } from "../../catalog/access.js";
import type { Context } from "../../command/context.js";
import { UsageError } from "../../io/errors.js";
import { after, each, type Maybe } from "../../io/maybe.js";
import { getOwn, type JsonObject, pointerKeys, setOwn } from "../json.js";
import type { Violation } from "../schema/checker.js";
import { type Shape, shapeOf } from "../schema/shape.js";
import { validate } from "../schema/validate.js";
import { type Ambiguity, assemble, Draft } from "./assemble.js";
import type { CommandLine, Flag } from "./command-line.js";
import { placeOperands } from "./operands.js";
import { refuseMisspeltKeys, refuseUnknownFlags } from "./unknown.js";
import { explainViolations, missingLine } from "./violations.js";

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
  const draft = new Draft();
  if (line.unknown.length > 0) refuseUnknownFlags(line.unknown, shape, draft);
  for (const { target, fault } of line.incomplete) draft.refuse(fault, target.path[0]);
  if (line.operands.length > 0) placeOperands(tool.name, words, line, shape, draft);

  const check = (): Maybe<Violation[] | undefined> => validate(schema, draft.values, draft.size, io.budget);
  const finish = (violations: Violation[] | undefined): Maybe<JsonObject> => {
    refuseMisspeltKeys(shape, draft);
    if (!violations) refuseMissing(shape, draft);
    else if (violations.length > 0) explainViolations(violations, shape, draft);
    if (draft.faults.length > 0) throw refusal(tool.name, draft.faults);
    const warnings = violations ? jsonSentAsText(line, draft.values) : [unchecked];
    return after(
      each(warnings, (warning) => io.warn(warning)),
      () => draft.values,
    );
  };
  return after(assemble(line.flags, draft, io), () =>
    after(draft.ambiguities.length > 0 ? chooseReadings(draft.ambiguities, check) : check(), finish),
  );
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

/** Where a string is allowed too, broken or unfitting JSON goes as a string. That is seldom meant, so it is told. */
function jsonSentAsText({ flags }: CommandLine, values: JsonObject): string[] {
  const isSuspect = ({ target: { path, shape } }: Flag): boolean => {
    const value = path.reduce<unknown>((holder, key) => getOwn(holder as object, key), values);
    return (
      typeof value === "string" &&
      /^(\{"|\[["{])/.test(value) &&
      !shape.isAny &&
      shape.types.has(value[0] === "{" ? "object" : "array")
    );
  };
  return flags.filter(isSuspect).map(({ spelling }) => `${spelling} does not fit as JSON, so it is sent as a string`);
}

function refuseMissing(shape: Shape, draft: Draft): void {
  for (const name of shape.required) {
    if (Object.hasOwn(draft.values, name) || draft.explained.has(name)) continue;
    draft.faults.push(missingLine(shape, [name], shape.properties.get(name) as Shape));
  }
}

function refusal(name: string, faults: readonly string[]): UsageError {
  const rest = faults.length - maxFaults;
  const lines = rest > 1 ? [...faults.slice(0, maxFaults), `and ${rest} more`] : faults;
  return new UsageError(lines.join("\n"), { hint: `The tool was not called. See ${name} --help` });
}
