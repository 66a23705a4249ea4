import { preview } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import { type Int, operations, parseLiteral, plainInteger } from "./integers.js";

export interface ArithmeticTarget {
  readonly type: "variable";
  readonly name: string;
  /** Its text is kept, since only at run time is it known to be a key or an expression. */
  readonly subscript: string | undefined;
}

export type ArithmeticExpression =
  | ArithmeticTarget
  | { type: "number"; value: Int }
  | { type: "slot"; index: number }
  | { type: "unary"; operator: string; operand: ArithmeticExpression }
  /** Evaluated from left to right. It is flat, so that 100,000 terms need no deep recursion. */
  | { type: "chain"; first: ArithmeticExpression; rest: [operator: string, operand: ArithmeticExpression][] }
  | { type: "choice"; test: ArithmeticExpression; whenTrue: ArithmeticExpression; whenFalse: ArithmeticExpression }
  | { type: "assignment"; target: ArithmeticTarget; operator: string; value: ArithmeticExpression; givesOld: boolean };

/** Stands in an expression's text for the value of an expansion, which is supplied at run time. */
export const slotMarker = (index: number): string => `\x01${index}\x02`;
export const slotPattern = /\x01(\d+)\x02/g;

const levels = [",", "=", "?", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %", "**"];
const precedence = new Map(levels.flatMap((level, rank) => level.split(" ").map((operator) => [operator, rank])));
const assignmentRank = 1;
const choiceRank = 2;
const maxNesting = 200;
/** Parsing cannot yield, and its time goes into building the tree. */
const maxOperators = 200_000;

const tokens = {
  space: /\s*/y,
  binary: /\*\*|\|\||&&|[=!]=|[<>]=|(?:<<|>>|[-+*/%&|^])(?!=)|[<>](?![<>])|[,?]/y,
  assignment: /(?:<<|>>|[-+*/%&|^])?=(?!=)/y,
  prefixStep: /(?:\+\+|--)(?=\s*[A-Za-z_])/y,
  postfixStep: /\+\+|--/y,
  unary: /[-+!~]/y,
  number: /\d[\w#@]*/y,
  name: /[A-Za-z_]\w*/y,
  slot: /\x01\d+\x02/y,
  open: /\(/y,
  close: /\)/y,
  colon: /:/y,
};

/** Bash reads arithmetic from text made at run time, and must reject what unbash's tolerant tree lets through. */
export function parseArithmetic(text: string): ArithmeticExpression {
  return text.trim() === "" ? { type: "number", value: 0 } : new Parser(text).parseAll();
}

class Parser {
  private readonly text: string;
  private at = 0;
  private nesting = 0;
  private operatorCount = 0;

  constructor(text: string) {
    this.text = text;
  }

  parseAll(): ArithmeticExpression {
    const expression = this.binary(0);
    if (this.text.slice(this.at).trim() !== "") this.fail("syntax error");
    return expression;
  }

  private binary(minRank: number): ArithmeticExpression {
    let left = this.unary(minRank <= assignmentRank);
    for (;;) {
      const start = this.at;
      const operator = this.take(tokens.binary);
      const rank = precedence.get(operator ?? "") ?? -1;
      if (!operator || rank < minRank) {
        this.at = start;
        return left;
      }
      if (operator === "?") {
        const whenTrue = this.nested(0);
        this.expect(tokens.colon, "':' expected");
        left = { type: "choice", test: left, whenTrue, whenFalse: this.nested(choiceRank) };
      } else left = this.joined(left, operator, this.nested(operator === "**" ? rank : rank + 1));
    }
  }

  private joined(left: ArithmeticExpression, operator: string, right: ArithmeticExpression): ArithmeticExpression {
    // A sum of numbers is worked out as it is read, so that a long one needs no tree.
    if (left.type === "number" && right.type === "number" && (operator === "+" || operator === "-")) {
      this.operatorCount--;
      return { type: "number", value: operations[operator](left.value, right.value) };
    }
    if (left.type !== "chain") return { type: "chain", first: left, rest: [[operator, right]] };
    left.rest.push([operator, right]);
    return left;
  }

  private nested(minRank: number): ArithmeticExpression {
    if (++this.operatorCount > maxOperators) {
      throw new ExpansionError(`arithmetic: the expression has over ${maxOperators} operators`, {
        hint: "Use awk or jq.",
      });
    }
    if (++this.nesting > maxNesting) this.fail(`nested over ${maxNesting} deep`);
    const expression = this.binary(minRank);
    this.nesting--;
    return expression;
  }

  private unary(mayAssign: boolean): ArithmeticExpression {
    const number = this.take(tokens.number);
    if (number) return { type: "number", value: plainInteger(number) ?? parseLiteral(number) };
    const prefixStep = this.take(tokens.prefixStep);
    if (prefixStep) return step(this.target(this.expect(tokens.name, "name expected")), prefixStep, false);
    const operator = this.take(tokens.unary);
    if (operator) return { type: "unary", operator, operand: this.nested(levels.length) };
    const slot = this.take(tokens.slot);
    if (slot) return { type: "slot", index: Number(slot.slice(1, -1)) };
    if (this.take(tokens.open)) {
      const inner = this.nested(0);
      this.expect(tokens.close, "missing ')'");
      return inner;
    }
    const target = this.target(this.expect(tokens.name, "operand expected"));
    const postfixStep = this.take(tokens.postfixStep);
    if (postfixStep) return step(target, postfixStep, true);
    const assignment = mayAssign && this.take(tokens.assignment);
    if (!assignment) return target;
    const value = this.nested(assignmentRank);
    return { type: "assignment", target, operator: assignment.slice(0, -1), value, givesOld: false };
  }

  private target(name: string): ArithmeticTarget {
    if (this.text[this.at] !== "[") return { type: "variable", name, subscript: undefined };
    const start = this.at + 1;
    let open = 0;
    do {
      const char = this.text[this.at++] ?? this.fail("missing ']'");
      open += char === "[" ? 1 : char === "]" ? -1 : 0;
    } while (open > 0);
    return { type: "variable", name, subscript: this.text.slice(start, this.at - 1) };
  }

  private take(token: RegExp): string | undefined {
    const code = this.text.charCodeAt(this.at);
    // Printable ASCII is no blank.
    if (code <= 32 || code > 126) {
      tokens.space.lastIndex = this.at;
      tokens.space.test(this.text);
      this.at = tokens.space.lastIndex;
    }
    const start = this.at;
    token.lastIndex = start;
    if (!token.test(this.text)) return undefined;
    this.at = token.lastIndex;
    return this.text.slice(start, this.at);
  }

  private expect(token: RegExp, problem: string): string {
    return this.take(token) ?? this.fail(problem);
  }

  private fail(problem: string): never {
    const shown = (text: string): string => preview(text.replace(slotPattern, "…").trim());
    const rest = this.text.slice(this.at);
    const hint = /^\.\d/.test(rest) ? "Shell arithmetic has only integers. Use awk, bc or jq for decimals." : undefined;
    throw new ExpansionError(`arithmetic ${shown(this.text)}: ${problem} at ${rest.trim() ? shown(rest) : "the end"}`, {
      hint,
    });
  }
}

function step(target: ArithmeticTarget, token: string, givesOld: boolean): ArithmeticExpression {
  return { type: "assignment", target, operator: token.charAt(0), value: { type: "number", value: 1 }, givesOld };
}
