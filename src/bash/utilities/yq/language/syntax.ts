/** An expression in yq's language, in jq's, or in a mix of the two. */
export type YqExpression =
  | { type: "identity" }
  | { type: "recurse"; hasKeys: boolean }
  /** Passed to jq as it is: a number, a variable, `break $out`. */
  | { type: "verbatim"; code: string }
  /** A numeral such as `0644` is a string, as it is in a file, but is written without quotes. */
  | { type: "string"; parts: (string | YqExpression)[]; format?: string; isNumeral?: boolean }
  | { type: "index"; target: YqExpression; key: YqExpression; isOptional?: boolean }
  | { type: "slice"; target: YqExpression; from?: YqExpression; to?: YqExpression }
  | { type: "iterate"; target: YqExpression }
  | { type: "array"; body?: YqExpression }
  | { type: "object"; entries: [key: YqExpression, value: YqExpression][] }
  /** Formats too, under names such as `@csv`. */
  | { type: "call"; name: string; args: YqExpression[] }
  | { type: "pipe"; left: YqExpression; right: YqExpression }
  | { type: "operator"; operator: string; left: YqExpression; right: YqExpression }
  | { type: "assign"; operator: string; left: YqExpression; right: YqExpression }
  /** `.a style="double"` */
  | { type: "restyle"; property: string; isRelative: boolean; left: YqExpression; right: YqExpression }
  /** `scope | left, right` or with `and` or `or`, where yq and jq give `right` different inputs. */
  | { type: "ambiguous"; operator: string; scope: YqExpression; left: YqExpression; right: YqExpression; key: string }
  | { type: "bind"; source: YqExpression; pattern: string; body: YqExpression }
  | { type: "reduce"; keyword: string; source: YqExpression; pattern: string; args: YqExpression[] }
  | { type: "define"; name: string; parameters: string[]; definition: YqExpression; body: YqExpression }
  /** jq's `if`, `try`, `label` and minus sign: code with expressions in between. */
  | { type: "form"; parts: (string | YqExpression)[] };

export type Of<Type extends YqExpression["type"]> = Extract<YqExpression, { type: Type }>;

export const identity: YqExpression = { type: "identity" };
export const verbatim = (code: string): YqExpression => ({ type: "verbatim", code });
export const literal = (text: string): YqExpression => ({ type: "string", parts: [text] });
export const call = (name: string, ...args: YqExpression[]): YqExpression => ({ type: "call", name, args });

export function pipeOf(stages: YqExpression[]): YqExpression {
  return stages.length === 0 ? identity : stages.reduceRight((right, left) => ({ type: "pipe", left, right }));
}

export function stagesOf(node: YqExpression): YqExpression[] {
  return node.type === "pipe" ? [...stagesOf(node.left), ...stagesOf(node.right)] : [node];
}

/** The text of a string that has no interpolation. */
export function literalText(node: YqExpression | undefined): string | undefined {
  return node?.type === "string" && node.parts.every((part) => typeof part === "string")
    ? node.parts.join("")
    : undefined;
}

export function isCall(node: YqExpression, ...names: string[]): node is Of<"call"> {
  return node.type === "call" && names.includes(node.name);
}

/** Whether the test holds for the expression or for any inside it. */
export function contains(node: YqExpression, test: (node: YqExpression) => boolean): boolean {
  const inner = Object.values(node).flat(2) as unknown[];
  return test(node) || inner.some((part) => typeof part === "object" && contains(part as YqExpression, test));
}

/** A copy in which `change` has replaced expressions, outermost first. */
export function rewrite(node: YqExpression, change: (node: YqExpression) => YqExpression | undefined): YqExpression {
  const visit = (part: unknown): unknown =>
    Array.isArray(part) ? part.map(visit) : typeof part === "object" ? rewrite(part as YqExpression, change) : part;
  return (
    change(node) ??
    (Object.fromEntries(Object.entries(node).map(([name, part]) => [name, visit(part)])) as YqExpression)
  );
}

/** The first key that an expression reads from its input: `a` in `.a.b[] | length > 0`. */
export function leadingKey(node: YqExpression): string | undefined {
  if (node.type === "index") return node.target.type === "identity" ? literalText(node.key) : leadingKey(node.target);
  if ("target" in node) return leadingKey(node.target);
  if (node.type === "ambiguous") return leadingKey(node.scope);
  return node.type === "pipe" || node.type === "operator" || node.type === "assign" ? leadingKey(node.left) : undefined;
}
