import type { Budget } from "../../../bash/runtime/budget.js";
import { Stop, UsageError } from "../../../bash/runtime/errors.js";
import { runBriefly, tooSlow } from "../../../bash/runtime/guard.js";
import { after, attempt, type Maybe } from "../../../bash/runtime/maybe.js";
import { offload } from "../../../bash/runtime/workers.js";
import type { JsonSchema } from "../../protocol/source.js";
import type { Checker, Violation } from "./checker.js";
import { surelyFits } from "./quick-check.js";

/** By the length of their JSON, schemas are compiled at once, under a guard, or only on a worker. */
const smallSchema = 16 * 1024;
const hugeSchema = 256 * 1024;
const smallValue = 4096;
const compileMs = 100;
const workerMs = 3000;

type Validator = Checker | "on a worker" | "unusable";

const validators = new WeakMap<JsonSchema, Maybe<Validator>>();

/** What is wrong with a value that was read from `size` characters, or `undefined` if the schema is of no use. */
export function validate(
  schema: JsonSchema,
  value: unknown,
  size: number,
  budget: Budget,
): Maybe<Violation[] | undefined> {
  if (size <= smallValue && surelyFits(schema, value)) return [];
  const apply = (validator: Validator): Maybe<Violation[] | undefined> => {
    if (validator === "unusable") return undefined;
    if (validator === "on a worker") return checkOnWorker(schema, value, budget);
    const violations = validator.checkIfCheap(value, size) ?? runBriefly(() => validator.check(value));
    return violations === tooSlow ? checkOnWorker(schema, value, budget) : violations;
  };
  return attempt(
    () => after(validators.get(schema) ?? compile(schema), apply),
    (error) => {
      budget.throwIfStopped();
      if (error instanceof UsageError) throw error;
      return undefined;
    },
  );
}

function compile(schema: JsonSchema): Promise<Validator> {
  const pending = import("./checker.js").then(({ Checker }): Validator => {
    const { length } = JSON.stringify(schema);
    const build = (): Checker => new Checker(schema);
    const checker = length <= smallSchema ? build() : length <= hugeSchema ? runBriefly(build, compileMs) : tooSlow;
    const validator = checker === tooSlow ? "on a worker" : checker;
    validators.set(schema, validator);
    return validator;
  });
  validators.set(schema, pending);
  return pending;
}

/** A schema that is too slow to compile is given up. A value that is too slow to check is refused: it could hang the server too. */
async function checkOnWorker(schema: JsonSchema, value: unknown, budget: Budget): Promise<Violation[] | undefined> {
  const limited = budget.child();
  const timer = setTimeout(() => limited.stop(new Stop("timeout")), workerMs);
  const task = { schemaText: JSON.stringify(schema), value };
  let isCompiled = false;
  try {
    return await offload<Violation[], "compiled">("tools/commands/schema/checker", task, limited, () => {
      isCompiled = true;
      timer.refresh();
    });
  } catch (error) {
    if (budget.stopped || !(error instanceof Stop)) throw error;
    if (isCompiled) {
      throw new UsageError(`checking the arguments against the schema took over ${workerMs / 1000} s`, {
        hint: "The tool was not called. Look for a value that does not fit its pattern in --help, or send fewer items.",
      });
    }
    if (validators.get(schema) === "on a worker") validators.set(schema, "unusable");
    return undefined;
  } finally {
    clearTimeout(timer);
    limited.close();
  }
}
