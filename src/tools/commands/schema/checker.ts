import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { isObject } from "../../../bash/text/json.js";
import type { JsonSchema } from "../../protocol/source.js";
import { lenientRegExp, stepsToMatch } from "./patterns.js";
import { portable } from "./portable.js";

/** One way in which a value breaks its schema. */
export type Violation = Pick<ErrorObject, "keyword" | "instancePath" | "params" | "message">;

const maxViolations = 2000;
/** The work that may be done with no guard, which costs 100 µs. At the very worst it takes some tens of ms. */
const cheapSteps = 5_000_000;
const overspent = new Error("the check is not cheap");

/** Ajv passes over a property named `__proto__`, but not over a pattern that matches it. */
function exposeProto(_key: string, value: unknown): unknown {
  if (isObject(value) && isObject(value.properties) && Object.hasOwn(value.properties, "__proto__")) {
    const schema = Object.getOwnPropertyDescriptor(value.properties, "__proto__")?.value;
    value.patternProperties = { ...(value.patternProperties as object), "^__proto__$": schema };
  }
  return value;
}

/** Checks values against a schema of any dialect. Formats are not checked: servers disagree on what they allow. */
export class Checker {
  private readonly validate: ValidateFunction;
  private stepsLeft = 0;
  private size = 0;

  constructor(schema: JsonSchema) {
    const regExp = Object.assign((pattern: string) => this.meteredRegExp(pattern), { code: "meteredRegExp" });
    const ajv = new Ajv2020({
      strict: false,
      allErrors: true,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      inlineRefs: false,
      multipleOfPrecision: 9,
      logger: false,
      code: { optimize: false, regExp },
    });
    ajv.addKeyword({ keyword: "meter", before: "$ref", errors: false, compile: (_, part) => this.meterFor(part) });
    const root: JsonSchema = JSON.parse(JSON.stringify(portable(schema)), exposeProto);
    // These are the only parts that can be entered again and again.
    for (const part of [root, ...Object.values(root.$defs ?? {})]) part.meter = true;
    this.validate = ajv.compile(root);
  }

  /** May take any time. */
  check(value: unknown): Violation[] {
    this.stepsLeft = Number.POSITIVE_INFINITY;
    return this.violationsOf(value);
  }

  /** For a value whose JSON is about `size` long. It gives up before any step that is not sure to be quick. */
  checkIfCheap(value: unknown, size: number): Violation[] | undefined {
    this.stepsLeft = cheapSteps;
    this.size = size;
    try {
      return this.violationsOf(value);
    } catch (error) {
      if (error !== overspent) throw error;
      return undefined;
    }
  }

  private violationsOf(value: unknown): Violation[] {
    return this.validate(value) ? [] : (this.validate.errors ?? []).slice(0, maxViolations);
  }

  private spend(steps: number): true {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw overspent;
    return true;
  }

  /** Within one part, each keyword meets each piece of the value at most once, and `uniqueItems` each pair. */
  private meterFor({ $defs, ...part }: JsonSchema): () => true {
    const text = JSON.stringify(part, (key, value) => (key === "description" && !isObject(value) ? undefined : value));
    const comparesPairs = text.includes('"uniqueItems"');
    return () => this.spend((this.size + 20) * (20 + text.length / 10 + (comparesPairs ? this.size : 0)));
  }

  private meteredRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
    const regExp = lenientRegExp(pattern);
    const stepsFor = stepsToMatch(regExp);
    // Ajv tells patterns apart by `toString`.
    return { test: (text) => this.spend(stepsFor(text)) && regExp.test(text), toString: () => String(regExp) };
  }
}
