import * as z from "zod/mini";
import { messageOf } from "../../../bash/runtime/errors.js";
import { preview } from "../../../bash/text/text.js";
import { ConfigError } from "../../config/errors.js";
import { validate } from "../../config/validate.js";
import { interpretFile, rejectRepeatedKeys } from "../json-file.js";

const text = z.string().check(z.minLength(1));
const texts = z.optional(z.union([text, z.array(text)]));

const fileSchema = z.strictObject({
  version: z.optional(z.literal(1)),
  system: z.optional(z.string()),
  tasks: z
    .array(
      z.strictObject({
        name: z.optional(text),
        prompt: text,
        check: z.strictObject({ contains: texts, matches: z.optional(text), calls: texts }),
      }),
    )
    .check(z.minLength(1)),
});

export interface Check {
  contains: string[];
  matches?: RegExp;
  /** Full names of tools that must each have been called with success. */
  calls: string[];
}

export interface ReplayTask {
  name: string;
  system?: string;
  prompt: string;
  check: Check;
}

type WrittenCheck = z.output<typeof fileSchema>["tasks"][number]["check"];

function compileCheck({ contains = [], matches, calls = [] }: WrittenCheck, place: string): Check {
  const lists = { contains: [contains].flat(), calls: [calls].flat() };
  if (matches === undefined && lists.contains.length + lists.calls.length === 0) {
    throw new ConfigError(`${place}: checks nothing. Give "contains", "matches" or "calls".`);
  }
  try {
    return { ...lists, matches: matches === undefined ? undefined : new RegExp(matches, "i") };
  } catch (error) {
    throw new ConfigError(`${place}.matches: ${messageOf(error)}.`);
  }
}

export function readTasks(path: string): Promise<ReplayTask[]> {
  return interpretFile(path, (value, source) => {
    rejectRepeatedKeys(source);
    const { system, tasks } = validate(fileSchema, Array.isArray(value) ? { tasks: value } : value);
    return tasks.map(({ name, prompt, check }, index) => ({
      name: name ?? `task ${index + 1}`,
      system,
      prompt,
      check: compileCheck(check, `tasks[${index}].check`),
    }));
  });
}

/** What the answer and the calls fail to meet. Case is ignored in the answer. */
export function faultsOf({ contains, matches, calls }: Check, answer: string, called: ReadonlySet<string>): string[] {
  const folded = answer.toLowerCase();
  return [
    ...contains
      .filter((part) => !folded.includes(part.toLowerCase()))
      .map((part) => `the answer lacks ${preview(part)}`),
    ...(matches && !matches.test(answer) ? [`the answer does not match ${matches}`] : []),
    ...calls.filter((name) => !called.has(name)).map((name) => `no call of ${name} succeeded`),
  ];
}
