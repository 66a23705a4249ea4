/** An expression in yq's language, in jq's, or in a mix of the two. */
export type Expression =
  | { type: "identity" }
  | { type: "recurse"; hasKeys: boolean }
  /** Passed to jq as it is: a number, a variable, `break $out`. */
  | { type: "verbatim"; code: string }
  | { type: "string"; parts: (string | Expression)[]; format?: string }
  | { type: "index"; target: Expression; key: Expression; isOptional?: boolean }
  | { type: "slice"; target: Expression; from?: Expression; to?: Expression }
  | { type: "iterate"; target: Expression }
  | { type: "array"; body?: Expression }
  | { type: "object"; entries: [key: Expression, value: Expression][] }
  /** Formats too, under names such as `@csv`. */
  | { type: "call"; name: string; args: Expression[] }
  | { type: "pipe"; left: Expression; right: Expression }
  | { type: "operator"; operator: string; left: Expression; right: Expression }
  | { type: "assign"; operator: string; left: Expression; right: Expression }
  /** `.a style="double"` */
  | { type: "restyle"; property: string; isRelative: boolean; left: Expression; right: Expression }
  /** `scope | left, right` or with `and` or `or`, where yq and jq give `right` different inputs. */
  | { type: "ambiguous"; operator: string; scope: Expression; left: Expression; right: Expression; key: string }
  | { type: "bind"; source: Expression; pattern: string; body: Expression }
  | { type: "reduce"; keyword: string; source: Expression; pattern: string; args: Expression[] }
  | { type: "define"; name: string; parameters: string[]; definition: Expression; body: Expression }
  /** jq's `if`, `try`, `label` and minus sign: code with expressions in between. */
  | { type: "form"; parts: (string | Expression)[] };

export type Of<Type extends Expression["type"]> = Extract<Expression, { type: Type }>;

export const identity: Expression = { type: "identity" };
export const verbatim = (code: string): Expression => ({ type: "verbatim", code });
export const literal = (text: string): Expression => ({ type: "string", parts: [text] });
export const call = (name: string, ...args: Expression[]): Expression => ({ type: "call", name, args });

export function pipeOf(stages: Expression[]): Expression {
  return stages.length === 0 ? identity : stages.reduceRight((right, left) => ({ type: "pipe", left, right }));
}

export function stagesOf(node: Expression): Expression[] {
  return node.type === "pipe" ? [...stagesOf(node.left), ...stagesOf(node.right)] : [node];
}

/** The text of a string that has no interpolation. */
export function literalText(node: Expression | undefined): string | undefined {
  return node?.type === "string" && node.parts.every((part) => typeof part === "string")
    ? node.parts.join("")
    : undefined;
}

export function isCall(node: Expression, ...names: string[]): node is Of<"call"> {
  return node.type === "call" && names.includes(node.name);
}

/** Whether the test holds for the expression or for any inside it. */
export function contains(node: Expression, test: (node: Expression) => boolean): boolean {
  const inner = Object.values(node).flat(2) as unknown[];
  return test(node) || inner.some((part) => typeof part === "object" && contains(part as Expression, test));
}

/** A copy in which `change` has replaced expressions, outermost first. */
export function rewrite(node: Expression, change: (node: Expression) => Expression | undefined): Expression {
  const visit = (part: unknown): unknown =>
    Array.isArray(part) ? part.map(visit) : typeof part === "object" ? rewrite(part as Expression, change) : part;
  return (
    change(node) ?? (Object.fromEntries(Object.entries(node).map(([name, part]) => [name, visit(part)])) as Expression)
  );
}

/** The first key that an expression reads from its input: `a` in `.a.b[] | length > 0`. */
export function leadingKey(node: Expression): string | undefined {
  if (node.type === "index") return node.target.type === "identity" ? literalText(node.key) : leadingKey(node.target);
  if ("target" in node) return leadingKey(node.target);
  if (node.type === "ambiguous") return leadingKey(node.scope);
  return node.type === "pipe" || node.type === "operator" || node.type === "assign" ? leadingKey(node.left) : undefined;
}
