import { ShellError } from "../../../runtime/errors.js";
import { definitionsFor } from "./functions.js";
import { isNamed, isPath, isUpdate, keepsDocument, keepsPlaces } from "./kinds.js";
import { paddedNumber, parseExpression } from "./parse.js";
import {
  call,
  contains,
  identity,
  isCall,
  literalText,
  pipeOf,
  rewrite,
  stagesOf,
  verbatim,
  type YqExpression,
} from "./syntax.js";
import { Translator } from "./translate.js";

const maxLength = 64 * 1024;

/**
 * A yq expression as a jq program. Its inputs are `[file, index]` and the value, for each document.
 * Its outputs are `[[file, index], path]` and the value, for each result; the path is null for a value that is new.
 */
export interface YqProgram {
  code: string;
  /** The same with values alone as outputs. Missing if the program needs the host, as for `load`. */
  plainCode: string | undefined;
  /** Whether results from different documents have `---` between them. */
  separates: "never" | "documents" | "results";
  /** Whether aliases are to be written out. */
  explodes: boolean;
  /** The result comes from `map`: the list keeps its style, but its items must not take the old items' comments. */
  hasNewItems?: boolean;
  /** Strings such as `0644` that the expression gives as numbers, which YAML must not quote. */
  numerals?: string[];
}

const picksDocument = (node: YqExpression): boolean =>
  isCall(node, "select") && contains(node, (inner) => isNamed(inner, "fi fileindex di documentindex filename"));

/** `select(...).a = 1` picks a document and then changes it. */
function hoistSelection(node: YqExpression): YqExpression[] {
  if (node.type !== "assign") return [node];
  let selection: YqExpression | undefined;
  const left = rewrite(node.left, (inner) => {
    if (selection || !picksDocument(inner)) return undefined;
    selection = inner;
    return identity;
  });
  return selection ? [selection, { ...node, left }] : [node];
}

/** The expression on each document in turn. `$__all` holds them under `eval-all`. */
const fromEach = (node: YqExpression): YqExpression => ({
  type: "form",
  parts: ["$__all[] as [$__doc, $__root] | [] as $__path | $__root |", node],
});

const startsWithSelection = (node: YqExpression): boolean =>
  isCall(node, "select") ||
  ("target" in node && startsWithSelection(node.target)) ||
  (node.type === "pipe" && startsWithSelection(node.left));

/** Under `eval-all`, a value such as that of `.x = select(.kind == "A").y` is looked for in all documents. */
function withValuesFromAll(node: YqExpression): YqExpression {
  const found = (value: YqExpression): YqExpression => (startsWithSelection(value) ? fromEach(value) : value);
  if (node.type === "assign") return node.operator === "|=" ? node : { ...node, right: found(node.right) };
  if (node.type === "bind") return { ...node, source: found(node.source), body: withValuesFromAll(node.body) };
  if (node.type !== "pipe") return node;
  const givesDocument = node.left.type === "assign" || isCall(node.left, "select");
  return givesDocument ? pipeOf([withValuesFromAll(node.left), withValuesFromAll(node.right)]) : node;
}

/** Under `eval-all`, the expression that runs once for all documents, if it is one that brings them together. */
function together(expression: YqExpression): YqExpression | undefined {
  const stages = stagesOf(expression);
  const at = stages.findIndex((stage) => !isCall(stage, "select") && stage.type !== "identity");
  const [filters, [stage, ...rest]] = [stages.slice(0, at), stages.slice(at)];
  if (at < 0 || !stage) return undefined;
  const each = (node: YqExpression): YqExpression => fromEach(pipeOf([...filters, node]));
  const later = (node: YqExpression): YqExpression =>
    rewrite(node, (inner) => (picksDocument(inner) ? fromEach(inner) : undefined));
  // `[.a]`, `{"all": [.a]}` and `ireduce` collect from all documents.
  const gathered = (node: YqExpression): YqExpression | undefined => {
    if (node.type === "array") return node.body && { type: "array", body: each(node.body) };
    if (node.type === "reduce") return { ...node, source: each(node.source) };
    if (node.type === "object")
      return { ...node, entries: node.entries.map(([key, value]) => [key, together(value) ?? each(value)]) };
    const target = "target" in node && gathered(node.target);
    return target ? ({ ...node, target } as YqExpression) : undefined;
  };
  const first =
    stage.type === "object" && !contains(stage, ({ type }) => type === "array") ? undefined : gathered(stage);
  if (first) return pipeOf([first, ...rest]);
  // `select(fi == 0).a = select(fi == 1).b`
  const picks = stages.slice(at).some((inner) => !picksDocument(inner) && contains(inner, picksDocument));
  if (picks) {
    const steps = stages.flatMap(hoistSelection);
    const body = pipeOf(steps.map((step) => (picksDocument(step) ? step : later(step))));
    if (!picksDocument(steps[0] as YqExpression)) return body;
    return {
      type: "bind",
      source: verbatim("$__all[]"),
      pattern: "[$__doc, $__root]",
      body: pipeOf([verbatim("$__root"), body]),
    };
  }
  // `select(.kind == "A") * select(.kind == "B")`
  if (
    stage.type === "operator" &&
    stage.operator !== "," &&
    startsWithSelection(stage.left) &&
    startsWithSelection(stage.right)
  ) {
    return pipeOf([{ ...stage, left: each(stage.left), right: each(stage.right) }, ...rest]);
  }
  return undefined;
}

interface CompileOptions {
  /** For `eval-all`. */
  seesAll?: boolean;
  /** jq that sets variables, up to a pipe. */
  bindings?: string;
  /** The input has tags such as `!Ref`, which jq's values do not. */
  hasTags?: boolean;
  /** The input has aliases, and the output can keep them. */
  keepsAliases?: boolean;
  /** The input's format, such as XML, holds numbers as text. */
  isAllText?: boolean;
  getEnv?(name: string): string | undefined;
}

const writtenTag: YqExpression = { type: "operator", operator: "//", left: call("written_tag"), right: call("tag") };

function numeralsIn(expression: YqExpression, getEnv: CompileOptions["getEnv"]): string[] {
  const numerals: string[] = [];
  contains(expression, (node) => {
    const text = isCall(node, "env")
      ? getEnv?.(literalText(node.args[0]) ?? "")
      : "isNumeral" in node && literalText(node);
    if (text && paddedNumber.test(text)) numerals.push(text);
    return false;
  });
  return numerals;
}

/** The data alone cannot tell an alias that was left as it is from one that was set to its anchor's old value. */
function reportingAssignments(expression: YqExpression): YqExpression {
  const stages = stagesOf(expression).flatMap((stage): YqExpression[] =>
    stage.type === "assign" && stage.operator === "="
      ? [{ type: "restyle", property: "assigned", isRelative: false, left: stage.left, right: verbatim("true") }, stage]
      : [stage],
  );
  return pipeOf(stages);
}

export function compile(text: string, options: CompileOptions = {}): YqProgram {
  const { seesAll, bindings = "", hasTags, keepsAliases, isAllText, getEnv } = options;
  if (text.length > maxLength)
    throw new ShellError(`the expression is over ${maxLength} characters long`, {
      hint: 'Put data in a file, and read it with load("FILE").',
    });
  const inlined = rewrite(parseExpression(text), (node) => {
    const [source] = isCall(node, "eval") ? node.args : [];
    const code =
      source && isCall(source, "strenv", "env") ? getEnv?.(literalText(source.args[0]) ?? "") : literalText(source);
    return code === undefined ? undefined : parseExpression(code);
  });
  const written = rewrite(inlined, (node) => (hasTags && isCall(node, "tag") ? writtenTag : undefined));
  const joint = seesAll ? together(written) : undefined;
  const separate = seesAll ? withValuesFromAll(written) : written;
  const expression = joint ?? (keepsAliases ? reportingAssignments(separate) : separate);
  const stages = stagesOf(expression);
  // `way` leads to a place in the input, whose comments the result takes if `rest` only changes it.
  const split = stages.findIndex((stage) => !isPath(stage) && !keepsPlaces(stage));
  const [way, rest] = split < 0 ? [stages, identity] : [stages.slice(0, split), pipeOf(stages.slice(split))];
  // Documents that are merged take their comments from the first.
  const isLocated = joint
    ? stagesOf(written).every((stage) => isUpdate(stage) || stage.type === "reduce")
    : stagesOf(rest).every((stage) => isUpdate(stage) || isCall(stage, "map"));
  // A missing key gets no path, so it prints as `null`, where an empty value prints as it was written.
  const place =
    "if . != null or $__at == [] or ($__root | getpath($__at[:-1]) | has($__at[-1]))? // false then $__at else null end";
  const translator = new Translator(expression, isAllText);
  const all = "[inputs as $__doc | [$__doc, input]] as $__all";
  const each = seesAll ? `${all} | $__all[] as [$__doc, $__root]` : "inputs as $__doc | input as $__root";
  const documents = joint ? `${all} | ($__all[0] // [[0, 0], null]) as [$__doc, $__root]` : each;
  const start = `${bindings}${documents} | [] as $__path | $__root`;
  const plain = `${start} | ${translator.code(expression)}`;
  const located = pipeOf([...way, { type: "bind", source: call("path"), pattern: "$__at", body: rest }]);
  const definitions = definitionsFor(plain);
  const needsHost = /yq:ask|yq:presentation/.test(definitions + plain);
  return {
    code: isLocated
      ? `${definitions}${start} | ${translator.code(located)} | [$__doc, ${place}], .`
      : `${definitions}${plain} | [$__doc, null], .`,
    hasNewItems: !joint && !isUpdate(rest),
    numerals: numeralsIn(written, getEnv),
    plainCode: needsHost ? undefined : definitions + plain,
    separates: contains(written, (node) => isNamed(node, "splitdoc"))
      ? "results"
      : !joint && keepsDocument(written)
        ? "documents"
        : "never",
    explodes: contains(written, (node) => isCall(node, "explode") && node.args.length > 0),
  };
}
