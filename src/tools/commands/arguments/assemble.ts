import type { Context } from "../../../bash/command/context.js";
import { FileError } from "../../../bash/fs/errors.js";
import { after, attempt, each, type Maybe } from "../../../bash/runtime/maybe.js";
import { getOwn, isObject, type JsonObject, setOwn } from "../../../bash/text/json.js";
import type { Flag } from "./command-line.js";
import { BadValue, EitherReading, parseJson, readValues } from "./values.js";

/** A place in the arguments that holds the JSON reading of a text. */
export interface Ambiguity {
  path: readonly string[];
  holder: object;
  reading: EitherReading;
}

/** The arguments as they are being put together. */
export class ArgumentDraft {
  values: JsonObject = {};
  /** The length of the text that the values were read from. */
  size = 0;
  readonly faults: string[] = [];
  /** Properties whose fault is already told, so that they are not also called missing. `undefined` is all of them. */
  readonly explained = new Set<string | undefined>();
  readonly ambiguities: Ambiguity[] = [];

  refuse(fault: string, property: string | undefined): void {
    this.faults.push(fault);
    this.explained.add(property);
  }
}

const readsInput = ({ fromFile, target, value }: Flag): boolean =>
  fromFile || (target.path.length === 0 && value === "-");

/** Reads the files that flags name, then fills the draft: `--json` first, then whole properties, then their parts. */
export function assemble(flags: readonly Flag[], draft: ArgumentDraft, io: Context): Maybe<void> {
  const places = new Map<string, Flag[]>();
  let stdinReader: Flag | undefined;
  const keep = (flag: Flag): void => {
    const place = flag.target.path.join("\0");
    const group = places.get(place);
    if (group) group.push(flag);
    else places.set(place, [flag]);
  };
  const load = (flag: Flag): Maybe<void> => {
    if (!readsInput(flag)) return keep(flag);
    const refuse = (fault: string): void => draft.refuse(`${flag.spelling}: ${fault}`, flag.target.path[0]);
    if (flag.value === "-" && stdinReader) return refuse(`stdin is already read by ${stdinReader.spelling}`);
    if (flag.value === "-") stdinReader = flag;
    return attempt(
      () => after(io.readAll(String(flag.value)), (value) => keep({ ...flag, value })),
      (error) => {
        if (!(error instanceof FileError)) throw error;
        refuse(error.message);
      },
    );
  };
  const depthOf = (group: Flag[]): number => (group[0] as Flag).target.path.length;
  return after(each(flags, load), () => {
    for (const group of [...places.values()].sort((left, right) => depthOf(left) - depthOf(right))) fill(group, draft);
  });
}

function fill(group: Flag[], draft: ArgumentDraft): void {
  const { spelling, target } = group[0] as Flag;
  const { path, shape } = target;
  try {
    if (group.length > 1 && (path.length === 0 || !shape.types.has("array"))) {
      throw new BadValue(`given ${group.length} times, but takes one value`);
    }
    const texts = group.map(({ value }) => String(value));
    for (const text of texts) {
      if (!text.isWellFormed()) throw new BadValue("the value is not UTF-8 text; encode it with base64");
      draft.size += spelling.length + text.length;
    }
    if (path.length === 0) draft.values = wholeArguments(texts[0] as string);
    else place(path, readValues(texts, shape), draft);
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    draft.refuse(`${spelling}: ${error.message}`, path[0]);
  }
}

function wholeArguments(text: string): JsonObject {
  if (text.trim() === "") throw new BadValue("the input is empty");
  const values = parseJson(text);
  if (!isObject(values) || values instanceof String) throw new BadValue("must be a JSON object");
  return values;
}

function place(path: readonly string[], value: unknown, draft: ArgumentDraft): void {
  let holder = draft.values;
  for (const key of path.slice(0, -1)) {
    const inner = getOwn(holder, key) ?? {};
    if (!isObject(inner) || inner instanceof String)
      throw new BadValue(`${key} already has a value that is not an object`);
    setOwn(holder, key, inner);
    holder = inner;
  }
  const put = (into: object, at: readonly string[], reading: unknown): void => {
    if (reading instanceof EitherReading) draft.ambiguities.push({ path: at, holder: into, reading });
    setOwn(into, at.at(-1) as string, reading instanceof EitherReading ? reading.json : reading);
  };
  put(holder, path, value);
  if (!Array.isArray(value) || !value.some((item) => item instanceof EitherReading)) return;
  for (const [index, item] of value.entries())
    if (item instanceof EitherReading) put(value, [...path, `${index}`], item);
}
