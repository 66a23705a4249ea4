import type { JsonSchema } from "../../catalog/source.js";
import type { Budget } from "../../io/budget.js";
import { runBriefly, tooSlow } from "../../io/guard.js";
import { after, attempt, type Maybe } from "../../io/maybe.js";
import { offload } from "../../io/workers.js";
import type { Checker, Violation } from "./checker.js";
import type { CheckTask } from "./checker.worker.js";
import { portable } from "./portable.js";

const smallSchema = 16 * 1024;
const compileMs = 100;
const workerMs = 3000;
/** Up to this size of arguments, a schema without risky keywords is checked in microseconds, with no guard. */
const smallInput = 4096;
/** The keywords whose cost can grow faster than the input. */
const risky = /"(pattern|patternProperties|\$ref|uniqueItems)":/;

interface Validator {
  schemaText: string;
  isRisky: boolean;
  /** Missing if compiling takes too long for this thread. */
  check: Checker | undefined;
}

const validators = new WeakMap<JsonSchema, Maybe<Validator>>();

/** What is wrong with the value, or `undefined` if the schema cannot be compiled or takes too long to apply. */
export function validate(
  schema: JsonSchema,
  value: unknown,
  size: number,
  budget: Budget,
): Maybe<Violation[] | undefined> {
  const apply = ({ schemaText, isRisky, check }: Validator): Maybe<Violation[]> => {
    if (check && !isRisky && size <= smallInput) return check(value);
    const violations = check ? runBriefly(() => check(value)) : tooSlow;
    return violations === tooSlow ? checkOnWorker({ schemaText, value }, budget) : violations;
  };
  return attempt<Violation[] | undefined>(
    () => after(validatorFor(schema), apply),
    () => void budget.throwIfStopped(),
  );
}

function validatorFor(schema: JsonSchema): Maybe<Validator> {
  const known = validators.get(schema);
  if (known) return known;
  const pending = import("./checker.js").then(({ compileChecker }) => {
    const schemaText = JSON.stringify(portable(schema));
    const compile = (): Checker => compileChecker(schemaText);
    const check = schemaText.length <= smallSchema ? compile() : runBriefly(compile, compileMs);
    const validator = { schemaText, isRisky: risky.test(schemaText), check: check === tooSlow ? undefined : check };
    validators.set(schema, validator);
    return validator;
  });
  validators.set(schema, pending);
  return pending;
}

async function checkOnWorker(task: CheckTask, budget: Budget): Promise<Violation[]> {
  const limited = budget.child(workerMs);
  try {
    return await offload<Violation[]>("tools/schema/checker", task, limited);
  } finally {
    limited.close();
  }
}
