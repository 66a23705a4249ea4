import { folded } from "./functions.js";
import { contains, isCall, stagesOf, type YqExpression } from "./syntax.js";

export const isNamed = (node: YqExpression, names: string): boolean =>
  node.type === "call" && names.split(" ").includes(folded(node.name));

export const isBare = (node: YqExpression, names: string): boolean =>
  node.type === "call" && node.args.length === 0 && isNamed(node, names);

/** Functions that tell how a value was written. */
export const presentationGetters = "writtentag line column style anchor alias linecomment headcomment footcomment";

/** Whether the expression asks where its input is, which jq's values do not know. */
export function needsPath(node: YqExpression): boolean {
  return contains(
    node,
    (inner) =>
      inner.type === "restyle" ||
      isCall(inner, "parent") ||
      isBare(inner, `key path parents root ${presentationGetters}`),
  );
}

/** Whether the operator itself can give several results, or none. */
export function isRepeating(node: YqExpression): boolean {
  return node.type === "iterate" || node.type === "recurse" || ("operator" in node && node.operator === ",");
}

/** Whether each result is a part of the input, so that jq's `path` can say which. */
export function isPath(node: YqExpression): boolean {
  if (node.type === "index" || node.type === "iterate") return isPath(node.target);
  if (node.type === "pipe" || (node.type === "operator" && node.operator === ","))
    return isPath(node.left) && isPath(node.right);
  if (node.type === "ambiguous") return node.operator === "," && [node.scope, node.left, node.right].every(isPath);
  return node.type === "identity" || node.type === "recurse" || isNamed(node, "select explode splitdoc");
}

/** Whether the result is the input with changes that move nothing, so that paths into it mean what they did. */
export function keepsPlaces(node: YqExpression): boolean {
  if (node.type === "operator") return node.operator.startsWith("*") && node.left.type === "identity";
  const reorders = contains(node, (inner) => isNamed(inner, "sort sortby reverse unique uniqueby filter map del"));
  return (node.type === "assign" || node.type === "restyle" || isNamed(node, "with sortkeys")) && !reorders;
}

/** Whether each result is the input with some changes, so that the input's comments belong on it. */
export function isUpdate(node: YqExpression): boolean {
  if (node.type === "pipe") return isUpdate(node.left) && isUpdate(node.right);
  if (node.type === "operator") return /^[-+*]/.test(node.operator) && isUpdate(node.left);
  if (node.type === "bind" || node.type === "define") return isUpdate(node.body);
  if (node.type === "form")
    return (
      node.parts[0] === "if" &&
      node.parts.every(
        (part, at) => typeof part === "string" || /if$/.test(node.parts[at - 1] as string) || isUpdate(part),
      )
    );
  if (isCall(node, "map", "map_values")) return node.args.every((arg) => isUpdate(arg) && !isCall(arg, "with_entries"));
  const names =
    "select explode splitdoc del delpaths setpath with withentries sortkeys pick omit sort sortby reverse unique uniqueby filter walk";
  return node.type === "identity" || node.type === "assign" || node.type === "restyle" || isNamed(node, names);
}

/** yq puts `---` between results from different documents. Values that it makes anew belong to none. */
export function keepsDocument(node: YqExpression): boolean {
  return stagesOf(node).every((stage) => {
    if (stage.type === "operator" || stage.type === "ambiguous") return keepsDocument(stage.left);
    if (stage.type === "bind") return keepsDocument(stage.body);
    if ("target" in stage) return keepsDocument(stage.target);
    return (
      !["array", "string", "verbatim"].includes(stage.type) &&
      !isNamed(stage, "keys has map di documentindex fi fileindex filename")
    );
  });
}
