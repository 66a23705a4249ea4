import type { Command } from "../command/command.js";
import { defineCommand } from "../command/define.js";
import { compileRegex, escapeRegex } from "../pattern/regex.js";
import type { Budget } from "../runtime/budget.js";
import { UsageError } from "../runtime/errors.js";
import { enforce } from "../runtime/limits.js";
import { runTask, type Task, wait } from "../runtime/task.js";
import { charLength, compareText, preview, sliceChars } from "../text/text.js";

/** From the loosest to the tightest. */
const operatorGroups = ["|", "&", "< <= = == != >= >", "+ -", "* / %", ":"];
const levels = new Map(operatorGroups.flatMap((group, level) => group.split(" ").map((text) => [text, level])));
const arities = new Map(Object.entries({ length: 1, match: 2, index: 2, substr: 3 }));
const integer = /^-?\d+$/;
const mostDigits = 100_000;

export const expr: Command = defineCommand({
  name: "expr",
  summary: "Print the value of an expression; the status is 1 if it is empty or 0",
  operands: "EXPRESSION",
  notes: `Each operator is its own argument: + - \\* / %  = != \\< \\<= \\> \\>=  \\| \\&  \\( \\)
TEXT : REGEX, length TEXT, substr TEXT FROM COUNT, index TEXT CHARACTERS`,
  run({ operands, io }) {
    function* evaluate(): Task<number> {
      const value = yield* new Evaluator(operands[0] === "--" ? operands.slice(1) : operands, io.budget).whole();
      yield* wait(io.print(`${value}\n`));
      return isNull(value) ? 1 : 0;
    }
    return runTask(evaluate());
  },
});

class Evaluator {
  private readonly words: string[];
  private readonly budget: Budget;
  private index = 0;
  private depth = 0;

  constructor(words: string[], budget: Budget) {
    this.words = words;
    this.budget = budget;
  }

  *whole(): Task<string> {
    const value = yield* this.expression(0, true);
    const extra = this.words[this.index];
    if (extra === undefined) return value;
    throw new UsageError(`syntax error: unexpected argument ${preview(extra)}`, { hint: "To multiply, write \\*." });
  }

  /** The side of `|` or `&` that does not count is read but is not `live`. */
  private *expression(lowest: number, live: boolean): Task<string> {
    let left = yield* this.operand(live);
    for (;;) {
      const operator = this.words[this.index] ?? "";
      const level = levels.get(operator) ?? -1;
      if (level < lowest) return left;
      this.index++;
      const settled = operator === "|" ? !isNull(left) : operator === "&" && isNull(left);
      const right = yield* this.expression(level + 1, live && !settled);
      if (live) left = operator === ":" ? yield* this.match(left, right) : apply(operator, left, right);
      yield* wait(this.budget.tick());
    }
  }

  private *operand(live: boolean): Task<string> {
    const word = this.take();
    if (word === "+") return this.take();
    if (word === ")") throw new UsageError("syntax error: unexpected )");
    if (word !== "(" && !arities.has(word)) return word;
    enforce(this.budget.limits, "depth", ++this.depth);
    const value = word === "(" ? yield* this.expression(0, live) : yield* this.keyword(word, live);
    if (word === "(" && this.take() !== ")") throw new UsageError("syntax error: expected )");
    this.depth--;
    return value;
  }

  private *keyword(word: string, live: boolean): Task<string> {
    const args: string[] = [];
    while (args.length < (arities.get(word) as number)) args.push(yield* this.operand(live));
    const [text = "", second = "", third = ""] = args;
    if (!live) return "";
    if (word === "length") return String(charLength(text));
    if (word === "match") return yield* this.match(text, second);
    if (word === "substr") {
      const valid = /^\d+$/.test(second) && /^\d+$/.test(third) && Number(second) > 0;
      return valid ? sliceChars(text, Number(second) - 1, Number(second) - 1 + Number(third)) : "";
    }
    const at = text.search(new RegExp(`[${escapeRegex(second).replaceAll("-", "\\-")}]`, "u"));
    return String(at < 0 ? 0 : charLength(text.slice(0, at)) + 1);
  }

  private *match(text: string, source: string): Task<string> {
    const regex = compileRegex(source.startsWith("^") ? source : `^${source}`, { dialect: "basic" });
    const found = yield* wait(regex.exec(text, this.budget));
    const groups = found?.start === 0 ? found.groups : [];
    return regex.groupCount > 0 ? (groups[1] ?? "") : String(charLength(groups[0] ?? ""));
  }

  private take(): string {
    const word = this.words[this.index++];
    if (word === undefined) throw new UsageError("syntax error: missing argument", { hint: "Try: expr 1 + 2" });
    return word;
  }
}

function isNull(value: string): boolean {
  return /^(-?0+)?$/.test(value);
}

function apply(operator: string, left: string, right: string): string {
  if (operator === "|") return !isNull(left) ? left : isNull(right) ? "0" : right;
  if (operator === "&") return isNull(left) || isNull(right) ? "0" : left;
  if ("+-*/%".includes(operator)) return String(calculate(operator, toInteger(left), toInteger(right)));
  const numeric = integer.test(left) && integer.test(right);
  const order = numeric ? Number(toInteger(left) - toInteger(right)) : compareText(left, right);
  const relation = order < 0 ? "<" : order > 0 ? ">" : "=";
  return String(Number(operator === "!=" ? order !== 0 : operator.includes(relation)));
}

function calculate(operator: string, left: bigint, right: bigint): bigint {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  if (right === 0n) throw new UsageError("division by zero");
  return operator === "/" ? left / right : left % right;
}

function toInteger(text: string): bigint {
  if (!integer.test(text))
    throw new UsageError(`non-integer argument ${preview(text)}`, { hint: "For decimals, use bc or awk." });
  if (text.length > mostDigits) throw new UsageError(`a number has more than ${mostDigits} digits`);
  return BigInt(text);
}
