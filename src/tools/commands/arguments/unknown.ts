import { isObject } from "../../../bash/text/json.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import { closestNames, isSlipOf } from "../../../bash/text/suggest.js";
import { preview } from "../../../bash/text/text.js";
import type { Shape } from "../schema/shape.js";
import type { ArgumentDraft } from "./assemble.js";
import { findTarget, flagFor, flagList, placeName, propertiesSpelt, type Target } from "./names.js";

const maxUnknown = 12;
const maxKeysChecked = 500;

export function refuseUnknownFlags(spellings: readonly string[], root: Shape, draft: ArgumentDraft): void {
  let needsList = false;
  for (const spelling of spellings.slice(0, maxUnknown)) {
    const fault = `unknown flag ${clip(oneLine(spelling), 80)}`;
    const found = adviceFor(spelling.slice(0, 200).replace(/^-+|=.*/gs, ""), root);
    if (found) draft.refuse(`${fault}; ${oneLine(found.advice)}`, found.property);
    else draft.faults.push(fault);
    needsList ||= !found;
  }
  if (needsList) draft.faults.push(flagList(root));
}

function adviceFor(typed: string, root: Shape): { advice: string; property: string | undefined } | undefined {
  const { parent, leaf } = splitAtKnown(typed, root);
  const { shape, path } = parent;
  const flagOf = (name: string): string => (path.length > 0 ? `${placeName(root, path)}.${name}` : flagFor(root, name));
  if (path.length > 0 && shape.properties.size === 0) {
    return { advice: `give ${placeName(root, path)} whole${shape.is("array") ? ", as JSON" : ""}`, property: path[0] };
  }
  const rivals = propertiesSpelt(shape, leaf);
  const [holder] = [...shape.properties].find(([, inner]) => propertiesSpelt(inner, leaf).length === 1) ?? [];
  if (holder !== undefined && rivals.length === 0) {
    return { advice: `did you mean ${flagOf(holder)}.${leaf}?`, property: path[0] ?? holder };
  }
  const keys = [...shape.properties.keys()];
  const near = rivals.length > 0 ? rivals : closestNames(leaf, keys);
  if (near.length > 0)
    return { advice: `did you mean ${near.map(flagOf).join(" or ")}?`, property: path[0] ?? near[0] };
  return path.length > 0 ? { advice: `its keys: ${clip(keys.join(" "), 300)}`, property: path[0] } : undefined;
}

/** The longest start of a dotted flag that the schema knows, and the key that follows it. */
function splitAtKnown(typed: string, root: Shape): { parent: Target; leaf: string } {
  const keys = typed.split(/[.[]/);
  for (let known = keys.length - 1; known > 0; known--) {
    const parent = findTarget(root, keys.slice(0, known).join("."), false);
    if (parent) return { parent, leaf: keys[known] as string };
  }
  return { parent: { path: [], shape: root }, leaf: typed };
}

/** In JSON, a schema that is silent on extras lets `dry_run` pass for `dryRun`, and the server would ignore it. */
export function refuseMisspeltKeys(root: Shape, draft: ArgumentDraft): void {
  let keysLeft = maxKeysChecked;
  const visit = (value: unknown, shape: Shape, path: string[]): void => {
    if (typeof value !== "object" || value === null || shape.isAny) return;
    const { properties } = shape;
    const isSilent =
      isObject(value) && (shape.keyword("additionalProperties") ?? shape.keyword("patternProperties")) === undefined;
    for (const key of Object.keys(Array.isArray(value) ? value.slice(0, maxKeysChecked) : value)) {
      if (--keysLeft < 0) return;
      const field = Array.isArray(value) ? (shape.tuple[Number(key)] ?? shape.items) : properties.get(key);
      if (field) visit(value[key as keyof object], field, [...path, key]);
      if (field || !isSilent) continue;
      const meant = [...properties.keys()].find((name) => !Object.hasOwn(value, name) && isSlipOf(key, name));
      if (meant === undefined) continue;
      const place = path.length > 0 ? placeName(root, path) : "--json";
      draft.refuse(`${place}: unknown key ${preview(key)}; did you mean ${oneLine(meant)}?`, path[0] ?? meant);
    }
  };
  visit(draft.values, root, []);
}
