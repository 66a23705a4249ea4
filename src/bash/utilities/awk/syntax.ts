type VariableNode = { kind: "variable"; name: string };
type Element = { kind: "element"; array: ArrayName; subscripts: Expression[] };
type FieldNode = { kind: "field"; index: Expression };
/** An element names an array in `a[1][2]`. */
export type ArrayName = VariableNode | Element;
export type AssignableNode = VariableNode | Element | FieldNode;
export type CallNode = { kind: "call" | "builtin"; name: string; args: Expression[] };
export type Getline = { kind: "getline"; target: AssignableNode | undefined; from?: Redirection };
export type Binary = { kind: "binary"; operator: string; left: Expression; right: Expression };
/** `operator` is the arithmetic of `+=` and the like, or empty. */
export type Assignment = { kind: "assign"; operator: string; target: AssignableNode; value: Expression };

export interface Redirection {
  operator: string;
  name: Expression;
}

export type Expression =
  | AssignableNode
  | CallNode
  | Getline
  | Binary
  | Assignment
  | { kind: "number"; value: number }
  | { kind: "string"; value: string }
  | { kind: "regex"; source: string }
  | { kind: "group"; items: Expression[] }
  | { kind: "concat"; parts: Expression[] }
  | { kind: "unary"; operator: string; operand: Expression }
  | { kind: "postfix"; step: number; target: AssignableNode }
  | { kind: "conditional"; test: Expression; yes: Expression; no: Expression }
  | { kind: "in"; subscripts: Expression[]; array: ArrayName };

export type Print = { kind: "print" | "printf"; args: Expression[]; to: Redirection | undefined };
export type Switch = { kind: "switch"; subject: Expression; cases: { label?: Expression; body: Statement[] }[] };

export type Statement =
  | Print
  | Switch
  | { kind: "expression"; value: Expression }
  | { kind: "block"; body: Statement[] }
  | { kind: "if"; test: Expression; yes: Statement; no: Statement | undefined }
  | { kind: "for"; start?: Statement; test?: Expression; step?: Statement; body: Statement }
  | { kind: "do"; body: Statement; test: Expression }
  | { kind: "forIn"; key: VariableNode; array: ArrayName; body: Statement }
  | { kind: "delete"; target: ArrayName }
  | { kind: "exit" | "return"; value: Expression | undefined }
  | { kind: "break" | "continue" | "next" | "nextfile" };

export interface Rule {
  pattern: Expression | undefined;
  /** The second pattern of a range. */
  until: Expression | undefined;
  action: Statement;
}

export interface UserFunction {
  parameters: string[];
  body: Statement;
}

export const phases = ["BEGIN", "END", "BEGINFILE", "ENDFILE"] as const;
export type Phase = (typeof phases)[number];

export interface AwkProgram extends Record<Phase, Statement[]> {
  rules: Rule[];
  functions: Map<string, UserFunction>;
}

export const wholeRecord: FieldNode = { kind: "field", index: { kind: "number", value: 0 } };

export function isArrayName(node: Expression): node is ArrayName {
  return node.kind === "variable" || node.kind === "element";
}

export function isTarget(node: Expression): node is AssignableNode {
  return isArrayName(node) || node.kind === "field";
}
