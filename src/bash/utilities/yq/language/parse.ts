import { YqScanner } from "./scanner.js";
import {
  call,
  identity,
  isCall,
  leadingKey,
  literal,
  pipeOf,
  stagesOf,
  verbatim,
  type YqExpression,
} from "./syntax.js";

/** yq takes more than jq in a key without quotes: `.a-b`, `.200`, `.+@id`, `.$ref`, `.app/name`, `.db_*`. */
const bareKey =
  /(?:\+@|\+(?=content|directive|p_)|[@$]|\/(?=\p{L}))?[\p{L}\p{N}_]+(?:(?:-+(?=[\p{L}\p{N}_])|[/@](?=\p{L}))[\p{L}\p{N}_]+)*(?:\*(?=\s*(?:$|[|)\],])))?|\*(?=\s*(?:$|[|)\],=])|[.[])/uy;
const name = /[@A-Za-z_]\w*/y;
const variable = /\$\w+/y;
const number = /0x[\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
export const paddedNumber = /^0\d+$/;
const keyword = /(?:then|elif|else|end|as|catch|and|or|ireduce)\b/y;
const presentationProperty =
  /(?:style|tag|type|anchor|alias|comments|(?:line|head|foot)(?:_c|C)omment)(?=\s*\|?=(?!=))/y;
const assignment = /(?:[|+\-/%]|\/\/)?=(?!=)(?:c(?=\s))?|\*=?[+?dnc]*(?<==.*)(?=[\s.([{"$])|\*[+?dnc]*=/y;
const comparison = /[=!]=|[<>]=?/y;
const alternative = /\/\/(?!=)/y;
const sum = /[-+](?!=)/y;
const product = /\*[+?dnc]+(?=\s)|[*%](?![+?dnc]*=)|\/(?![/=])/y;
const escapes: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  f: "\f",
  '"': '"',
  "\\": "\\",
  "/": "/",
};
const maxNesting = 100;

/** Parses yq and jq alike. Where they group operators differently, it takes the grouping that is likelier to be meant. */
class Parser extends YqScanner {
  private nesting = 0;
  /** Uses of `and` and `or` with no parentheses around them. */
  private readonly ungrouped = new Set<YqExpression>();

  whole(): YqExpression {
    if (this.sees(/$/y)) return identity;
    const expression = this.pipeline();
    this.expect(/$/y, "an operator");
    return expression;
  }

  /** In yq a comma ends a pipeline, so that `.a, .b | length` has one length. */
  private pipeline(allowsComma = true): YqExpression {
    const stages: YqExpression[] = [];
    do stages.push(this.stage(allowsComma));
    while (this.take(/\|(?!=)/y));
    const last = stages.pop() as YqExpression;
    if (allowsComma && this.take(",")) return joined(",", stages, last, this.pipeline());
    const at = stages.findIndex((stage, index) => index > 0 && this.ungrouped.has(stage));
    const [logic, ...rest] = at < 0 ? [last] : [...stages.splice(at), last];
    if (logic?.type !== "operator" || !this.ungrouped.has(logic)) return pipeOf([...stages, last]);
    // `.a | length > 0 and .b | test("x")`: a function after the last operand belongs to that operand.
    return joined(logic.operator, stages, logic.left, rest.length > 0 ? this.regroup(logic.right, rest) : logic.right);
  }

  /** `operand | stages`, up to the next `and` or `or` among the stages, which starts another operand. */
  private regroup(operand: YqExpression, [next, ...rest]: YqExpression[]): YqExpression {
    if (!next) return operand;
    if (next.type !== "operator" || !this.ungrouped.has(next)) return this.regroup(pipeOf([operand, next]), rest);
    return joined(next.operator, [operand], next.left, this.regroup(next.right, rest));
  }

  private stage(allowsComma: boolean): YqExpression {
    if (this.take("def")) return this.definition(allowsComma);
    if (this.take(/label(?=\s*\$)/y))
      return {
        type: "form",
        parts: [`label ${this.expect(variable)} ${this.expect("|")}`, this.pipeline(allowsComma)],
      };
    const source = this.assignment();
    if (!this.take("as")) return this.withFilter(source);
    const pattern = this.pattern();
    if (this.take("ireduce")) return { type: "reduce", keyword: "reduce", source, pattern, args: this.arguments() };
    this.expect("|");
    return { type: "bind", source, pattern, body: this.pipeline(allowsComma) };
  }

  /** In `.a and .b | not`, yq negates `.b` alone. */
  private withFilter(node: YqExpression): YqExpression {
    if (node.type !== "operator" || !this.ungrouped.has(node) || !leadingKey(node.right)) return node;
    const isBare = node.right.type === "index" || node.right.type === "iterate";
    if (!isBare || !this.take(/\|(?!=)/y)) return node;
    const { operator, left } = node;
    const logic: YqExpression = {
      type: "operator",
      operator,
      left,
      right: this.regroup(node.right, [this.withFilter(this.assignment())]),
    };
    this.ungrouped.add(logic);
    return logic;
  }

  private definition(allowsComma: boolean): YqExpression {
    const defined = this.expect(name, "a name");
    const parameters = this.take(/\([^)]*\)/y)?.match(/\$?\w+/g) ?? [];
    this.expect(":");
    const definition = this.pipeline();
    this.expect(";");
    return { type: "define", name: defined, parameters, definition, body: this.pipeline(allowsComma) };
  }

  private pattern(): string {
    return this.expect(/\$\w+|[[{][^|(]*[\]}]/y, "a variable such as $item");
  }

  private assignment(): YqExpression {
    const left = this.sees(presentationProperty) ? identity : this.logic("or");
    const property = this.take(presentationProperty);
    const operator = this.take(assignment);
    if (!operator) return left;
    const right = this.assignment();
    if (property) return { type: "restyle", property, isRelative: operator === "|=", left, right };
    const assign: YqExpression = { type: "assign", operator, left, right };
    // `=c` drops a tag such as `!Ref`, which `=` keeps.
    return operator === "=c"
      ? pipeOf([{ type: "restyle", property: "tag", isRelative: false, left, right: literal("") }, assign])
      : assign;
  }

  private logic(operator: "or" | "and"): YqExpression {
    const operand = (): YqExpression =>
      operator === "or" ? this.logic("and") : this.chain(comparison, () => this.fallbacks());
    const left = operand();
    if (!this.take(operator)) return left;
    const node: YqExpression = { type: "operator", operator, left, right: this.logic(operator) };
    this.ungrouped.add(node);
    return node;
  }

  /** `//` takes the term before it, so `.n // 0 > 1` compares and `"a" + .b // ""` adds. */
  private fallbacks(): YqExpression {
    return this.chain(sum, () => this.chain(product, () => this.fallback()));
  }

  private fallback(): YqExpression {
    const left = this.take("-") ? { type: "form" as const, parts: ["-", this.postfix()] } : this.postfix();
    return this.take(alternative) ? { type: "operator", operator: "//", left, right: this.fallbacks() } : left;
  }

  private chain(operators: RegExp, operand: () => YqExpression): YqExpression {
    let left = operand();
    for (let operator = this.take(operators); operator; operator = this.take(operators)) {
      left = { type: "operator", operator, left, right: operand() };
    }
    return left;
  }

  private postfix(): YqExpression {
    if (++this.nesting > maxNesting) this.fail("too deeply nested");
    let target = this.term();
    for (;;) {
      if (this.touching(/\?/y)) {
        target = target.type === "index" ? { ...target, isOptional: true } : { type: "form", parts: ["try", target] };
      } else if (this.take(/\.?\[/y)) target = this.brackets(target);
      else if (this.take(/\.(?![.\s]|$)/y)) target = this.member(target) ?? this.fail("expected a key");
      else break;
    }
    this.nesting--;
    return target;
  }

  private member(target: YqExpression): YqExpression | undefined {
    if (this.touching(/"/y)) return { type: "index", target, key: this.string() };
    const key = this.touching(bareKey);
    if (key === undefined) return undefined;
    return key === "*" ? { type: "iterate", target } : { type: "index", target, key: literal(key) };
  }

  private brackets(target: YqExpression): YqExpression {
    if (this.take(/\*?\s*\]/y)) return { type: "iterate", target };
    const from = this.sees(":") ? undefined : this.pipeline();
    const node: YqExpression =
      from && !this.sees(":")
        ? { type: "index", target, key: from }
        : { type: "slice", target, from, to: this.take(":") && this.sees("]") ? undefined : this.pipeline() };
    this.expect("]");
    return node;
  }

  private term(): YqExpression {
    const dots = this.take(/\.{1,3}/y);
    if (dots) return dots === "." ? (this.member(identity) ?? identity) : { type: "recurse", hasKeys: dots === "..." };
    const code = this.take(number) ?? this.take(variable) ?? this.take(/(?:null|true|false)\b|~|break\s+\$\w+/y);
    if (code && paddedNumber.test(code)) return { type: "string", parts: [code], isNumeral: true };
    if (code) return verbatim(code === "~" ? "null" : code.startsWith("0x") ? String(BigInt(code)) : code);
    if (this.take('"')) return this.string();
    if (this.take("(")) return this.group(")");
    if (this.take("[")) return { type: "array", body: this.take("]") ? undefined : this.group("]") };
    if (this.take("{")) return this.object();
    if (this.sees(keyword)) this.fail("expected a value");
    return this.word(this.expect(name, "a value"));
  }

  private group(closer: string): YqExpression {
    const inner = this.pipeline();
    this.ungrouped.delete(inner);
    this.expect(closer);
    return inner;
  }

  private word(word: string): YqExpression {
    if (word === "if") return this.conditional();
    if (word === "try")
      return { type: "form", parts: ["try", this.postfix(), ...(this.take("catch") ? ["catch", this.postfix()] : [])] };
    if (word === "reduce" || word === "foreach") {
      const source = this.postfix();
      this.expect("as");
      return { type: "reduce", keyword: word, source, pattern: this.pattern(), args: this.arguments() };
    }
    if (word.startsWith("@") && this.take('"')) return { ...this.string(), format: word };
    const variableName = word === "env" || word === "strenv" ? this.touching(/\(\s*"?\w+"?\s*\)/y) : undefined;
    if (variableName) return call(word, literal(variableName.replace(/\W/g, "")));
    return this.take(/\(\s*\)/y) || !this.sees("(") ? call(word) : call(word, ...this.arguments());
  }

  private arguments(): YqExpression[] {
    const args: YqExpression[] = [];
    this.expect("(");
    do args.push(this.pipeline());
    while (this.take(";"));
    this.expect(")");
    return args;
  }

  private conditional(): YqExpression {
    const parts: (string | YqExpression)[] = [];
    for (let word: string | undefined = "if"; word; word = this.take("elif")) {
      parts.push(word, this.pipeline(), this.expect("then"), this.pipeline());
    }
    if (this.take("else")) parts.push("else", this.pipeline());
    return { type: "form", parts: [...parts, this.expect("end")] };
  }

  private object(): YqExpression {
    const entries: [YqExpression, YqExpression][] = [];
    while (!this.take("}")) {
      const word = this.take(/\$?[A-Za-z_]\w*(?=\s*[:,}])/y);
      const key = word === undefined ? this.pipeline(false) : word.startsWith("$") ? verbatim(word) : literal(word);
      if (this.take(":")) entries.push([key, this.pipeline(false)]);
      else
        entries.push(
          word?.startsWith("$") ? [literal(word.slice(1)), key] : [key, { type: "index", target: identity, key }],
        );
      if (!this.sees("}")) this.expect(",", ", or }");
    }
    return { type: "object", entries };
  }

  /** An escape that means nothing, as in `"\d+"`, keeps its backslash. */
  private string(): Extract<YqExpression, { type: "string" }> {
    const parts: (string | YqExpression)[] = [];
    while (!this.touching(/"/y)) {
      const piece = this.touching(/[^"\\]+|\\u[\da-fA-F]{4}|\\[\s\S]/y) ?? this.fail('expected "');
      if (piece === "\\(") parts.push(this.group(")"));
      else if (!piece.startsWith("\\")) parts.push(piece);
      else parts.push(piece.length > 2 ? JSON.parse(`"${piece}"`) : (escapes[piece.slice(1)] ?? piece));
    }
    return { type: "string", parts };
  }
}

const changesInput = (node: YqExpression | undefined): boolean =>
  node !== undefined && (node.type === "assign" || node.type === "restyle" || isCall(node, "del"));

/** `stages | left OPERATOR right`. Only the data can tell whether a `right` such as `.name` is meant to follow the stages. */
function joined(operator: string, stages: YqExpression[], left: YqExpression, right: YqExpression): YqExpression {
  // In yq, `.a = 1, .b = 2` gives one document with both changes.
  if (operator === "," && changesInput(left) && changesInput(stagesOf(right)[0]))
    return pipeOf([...stages, left, right]);
  const key = leadingKey(right);
  if (key !== undefined && !stages.every((stage) => stage.type === "identity" || isCall(stage, "select"))) {
    return { type: "ambiguous", operator, scope: pipeOf(stages), left, right, key };
  }
  // In `select(.a) | .x, select(.b) | .y`, the right side starts afresh.
  const first = right.type === "pipe" ? right.left : right;
  const isParallel = operator === "," && stages[0] && isCall(stages[0], "select") && isCall(first, "select");
  if (isParallel) return { type: "operator", operator, left: pipeOf([...stages, left]), right };
  return pipeOf([...stages, { type: "operator", operator, left, right }]);
}

export function parseExpression(text: string): YqExpression {
  return new Parser(text).whole();
}
