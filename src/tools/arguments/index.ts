import type { CatalogTool } from "../../catalog/access.js";
import type { Context } from "../../command/context.js";
import { UsageError } from "../../io/errors.js";
import { after, type Maybe } from "../../io/maybe.js";
import { type JsonObject, pointerKeys, setOwn } from "../json.js";
import { clip, oneLine } from "../prose.js";
import type { Violation } from "../schema/checker.js";
import { type Shape, shapeOf } from "../schema/shape.js";
import { validate } from "../schema/validate.js";
import { closestNames } from "../suggest.js";
import { type Ambiguity, assemble, Draft } from "./assemble.js";
import type { CommandLine } from "./command-line.js";
import { findTarget, flagFor, propertiesSpelt } from "./names.js";
import { flagList, placeOperands } from "./operands.js";
import { explainViolations, missingLine } from "./violations.js";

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
  if (line.unknown.length > 0) refuseUnknown(line.unknown, shape, draft);
  for (const { target, fault } of line.incomplete) draft.refuse(fault, target.path[0]);
  if (line.operands.length > 0) placeOperands(tool.name, words, line, shape, draft);

  const check = (): Maybe<Violation[] | undefined> => validate(schema, draft.values, draft.size, io.budget);
  const finish = (violations: Violation[] | undefined): Maybe<JsonObject> => {
    if (!violations) refuseMissing(shape, draft);
    else if (violations.length > 0) explainViolations(violations, shape, draft);
    if (draft.faults.length > 0) throw refusal(tool.name, draft.faults);
    if (violations) return draft.values;
    return after(io.warn("its schema could not be applied, so the arguments are sent unchecked"), () => draft.values);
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

function refuseUnknown(spellings: readonly string[], root: Shape, draft: Draft): void {
  let needsList = false;
  for (const spelling of spellings.slice(0, maxFaults)) {
    const fault = `unknown flag ${clip(oneLine(spelling), 80)}`;
    const typed = spelling.replace(/^-+|=.*/gs, "");
    const dot = typed.lastIndexOf(".");
    const parent = dot > 0 ? findTarget(root, typed.slice(0, dot), false) : undefined;
    const shape = parent?.shape ?? root;
    const leaf = parent ? typed.slice(dot + 1) : typed;
    const rivals = propertiesSpelt(shape, leaf);
    const near = rivals.length > 0 ? rivals : closestNames(leaf, [...shape.properties.keys()]);
    const flags = near.map((name) => (parent ? `--${typed.slice(0, dot)}.${oneLine(name)}` : flagFor(root, name)));
    const whole = findTarget(root, typed.split(/[.[]/, 1)[0] as string, false);
    const nested = [...root.properties].find(([, inner]) => propertiesSpelt(inner, typed).length === 1);
    if (whole?.shape.is("array") && whole.path[0] !== typed && /[.[]/.test(typed)) {
      draft.refuse(`${fault}; give ${flagFor(root, whole.path[0] as string)} as JSON`, whole.path[0]);
    } else if (nested && rivals.length === 0) {
      draft.refuse(`${fault}; did you mean ${flagFor(root, nested[0])}.${typed}?`, nested[0]);
    } else if (near.length > 0)
      draft.refuse(`${fault}; did you mean ${flags.join(" or ")}?`, parent?.path[0] ?? near[0]);
    else if (parent && shape.properties.size > 0) {
      draft.refuse(`${fault}; its keys: ${clip(oneLine([...shape.properties.keys()].join(" ")), 300)}`, parent.path[0]);
    } else {
      draft.faults.push(fault);
      needsList = true;
    }
  }
  if (needsList) draft.faults.push(flagList(root));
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
