import { ShellError } from "../../../runtime/errors.js";
import { folded, jqName } from "./functions.js";
import { isBare, isNamed, isPath, isRepeating, keepsPlaces, needsPath, presentationGetters } from "./kinds.js";
import {
  call,
  contains,
  identity,
  isCall,
  leadingKey,
  literal,
  literalText,
  type Of,
  pipeOf,
  stagesOf,
  type YqExpression,
} from "./syntax.js";

/** `$__root` is the document, and `$__path` where the input is in it. `$__doc` says which document that is. */
const contextValues: Readonly<Record<string, string>> = {
  key: "($__path[-1] | values)",
  path: "$__path",
  root: "$__root",
  parents: "[range($__path | length - 1; -1; -1) as $__n | $__root | getpath($__path[:$__n])]",
  di: "$__doc[1]",
  documentindex: "$__doc[1]",
  fi: "$__doc[0]",
  fileindex: "$__doc[0]",
  filename: "$__files[$__doc[0]]",
};

/** What yq has and this does not, with another way to write each. */
const jqWays: Readonly<Record<string, string>> = {
  formatdatetime: 'fromdate | strftime("%Y-%m-%d")',
  withdtf: 'strptime("%d/%m/%Y") | mktime',
  tz: "TZ=Asia/Tokyo yq 'fromdate | strflocaltime(\"%FT%T%z\")'",
  eval: "E=.a.b yq 'eval(strenv(E))'",
  shuffle: "yq -o json -I 0 '.[]' | shuf",
  system: "$(command) in the shell, with strenv(NAME)",
  iskey: "keys",
  loadbase64: 'load_str("FILE") | @base64d',
};

const jqTypes = ["string", "number", "boolean", "null", "array", "object"];

const commaList = (node: YqExpression): YqExpression[] =>
  node.type === "operator" && node.operator === "," ? [node.left, ...commaList(node.right)] : [node];

const testOperator = /^(?:[=!<>]|and|or)/;

const isVariable = (node: YqExpression): boolean => isCall(node, "env", "strenv");

/** Whether the replacement of `sub` may name groups as Go does, with `$1` or `${name}`. */
const namesGroups = (replacement: YqExpression): boolean =>
  isVariable(replacement) ||
  literalText(replacement)?.includes("$") ||
  contains(
    replacement,
    (node) => node.type === "string" && /\$[{\d]/.test(node.parts.filter((part) => typeof part === "string").join("")),
  );

/** yq's `first` takes a condition for the items, and jq's a stream. */
function isCondition(node: YqExpression): boolean {
  if (node.type === "operator" && testOperator.test(node.operator)) return true;
  const readsItem = leadingKey(node) !== undefined || isCall(node, "has", "test", "contains");
  return (
    readsItem &&
    !contains(node, (inner) => isRepeating(inner) || isCall(inner, "scan", "match", "splits", "recurse", "paths"))
  );
}

/** In yq, an operand with no result is null, so `.ports[].port == 80 or .open` still tests `.open`. */
const orNull = (node: YqExpression): YqExpression =>
  contains(node, (inner) => inner.type === "iterate" || isCall(inner, "select")) ? call("yq__or_null", node) : node;

const asNumber = (node: YqExpression): YqExpression => pipeOf([node, call("yq__number")]);

/** Writes the jq program that does what a yq expression means. */
export class Translator {
  /** Functions that the expression defines, which hide yq's. */
  private readonly defined = new Set<string>();
  /** After `..`, a key that is looked up in an array is no mistake. */
  private readonly isLenient: boolean;
  /** Only then need `+` take the time to look for dates. */
  private readonly hasDuration: boolean;
  private readonly isAllText: boolean;

  constructor(whole: YqExpression, isAllText = false) {
    this.isAllText = isAllText;
    this.isLenient = contains(whole, ({ type }) => type === "recurse");
    this.hasDuration = contains(whole, (node) => /^-?(?:[\d.]+[hms])+$/.test(literalText(node) ?? ""));
  }

  code(node: YqExpression): string {
    switch (node.type) {
      case "identity":
        return ".";
      case "recurse":
        return node.hasKeys ? "(.. | ., (objects | keys_unsorted[]))" : "..";
      case "verbatim":
        return node.code;
      case "string":
        return this.string(node);
      case "index":
        return this.index(node);
      case "slice":
        return `${this.group(node.target)}[${node.from ? this.group(node.from) : ""}:${node.to ? this.group(node.to) : ""}]`;
      case "iterate":
        return `${this.group(node.target)}[]?`;
      case "array":
        return `[${node.body ? this.code(node.body) : ""}]`;
      case "object":
        return `{${node.entries.map(([key, value]) => `${literalText(key) === undefined ? `(${this.code(key)} | tostring)` : this.code(key)}: ${this.group(value)}`).join(", ")}}`;
      case "call":
        return this.call(node);
      case "pipe":
        return this.pipe(node.left, node.right);
      case "operator":
        return this.operator(node);
      case "assign":
        return this.assign(node);
      case "restyle":
        return this.restyle(node);
      case "ambiguous":
        return this.ambiguous(node);
      case "bind":
        return `${this.group(node.source)} as ${node.pattern} | ${this.code(node.body)}`;
      case "reduce":
        return `${node.keyword} ${this.group(node.source)} as ${node.pattern} (${this.list(node.args)})`;
      case "define":
        for (const name of [node.name, ...node.parameters]) this.defined.add(name);
        return `def ${node.name}${node.parameters.length > 0 ? `(${node.parameters.join("; ")})` : ""}: ${this.code(node.definition)}; ${this.code(node.body)}`;
      case "form":
        return node.parts.map((part) => (typeof part === "string" ? part : this.group(part))).join(" ");
    }
  }

  private group(node: YqExpression): string {
    return `(${this.code(node)})`;
  }

  private list(nodes: YqExpression[]): string {
    return nodes.map((node) => this.code(node)).join("; ");
  }

  private string({ parts, format = "" }: Of<"string">): string {
    const body = parts.map((part) =>
      typeof part === "string" ? JSON.stringify(part).slice(1, -1) : `\\${this.group(part)}`,
    );
    return `${format}"${body.join("")}"`;
  }

  /** `left | right`. If `right` asks where its input is, `$__path` is moved along with `left`. */
  private pipe(left: YqExpression, right: YqExpression): string {
    if (!needsPath(right)) return `${this.group(left)} | ${this.code(right)}`;
    if (left.type === "pipe") return this.pipe(left.left, pipeOf([left.right, right]));
    if (isPath(left))
      return `path(${this.code(left)}) as $__step | ($__path + $__step) as $__path | getpath($__step) | ${this.code(right)}`;
    if (isCall(left, "parent"))
      return `${this.group(left)} | $__path[:-${this.levels(left)}] as $__path | ${this.code(right)}`;
    const keepsPlace = keepsPlaces(left) || isNamed(left, "key del");
    return `${this.group(left)} | ${keepsPlace ? "" : ". as $__root | [] as $__path | "}${this.code(right)}`;
  }

  private levels({ args: [levels] }: Of<"call">): string {
    return levels ? this.group(levels) : "1";
  }

  /** In yq a scalar has no keys, where jq fails, and a number is a key of a map too. */
  private index({ target, key, isOptional }: Of<"index">): string {
    const text = literalText(key);
    const name = this.code(key);
    const isName = text !== undefined && !/^\d+$|\*/.test(text);
    if (isName && (isOptional || this.isLenient)) return `${this.group(target)}[${name}]?`;
    if (isName) return `(${this.group(target)} | if type == "array" then .[${name}] else .[${name}]? end)`;
    const step = `${text?.includes("*") ? "yq__globbed" : "yq__at"}($__key)${isOptional || this.isLenient ? "?" : ""}`;
    return `((${name}) as $__key | ${this.group(target)} | ${step})`;
  }

  private call(node: Of<"call">): string {
    const { name, args } = node;
    const [first = identity, second] = args;
    if (
      !this.defined.has(name) &&
      /^(?:test|match|capture|sub|gsub|scan)$/.test(name) &&
      literalText(first)?.includes("(?P<")
    ) {
      // Go's way to name a group.
      return this.call({
        ...node,
        args: args.with(0, literal(literalText(first)?.replaceAll("(?P<", "(?<") as string)),
      });
    }
    const plain = (callee: string): string => (args.length > 0 ? `${callee}(${this.list(args)})` : callee);
    if (this.defined.has(name)) return plain(name);
    const id = folded(name);
    if (args.length === 0 && Object.hasOwn(contextValues, id)) return contextValues[id] as string;
    if (args.length === 0 && isNamed(node, presentationGetters))
      return `yq__ask(["presentation", "${id}", $__doc, $__path])`;
    if (Object.hasOwn(jqWays, id))
      throw new ShellError(`${name} is not supported`, {
        hint: `Expressions run on jq. Write it as in: ${jqWays[id]}`,
      });
    if (id === "parent")
      return `(${this.levels(node)} as $__n | select($__path | length >= $__n) | $__root | getpath($__path[:-$__n]))`;
    if (id === "del" && stagesOf(first).every((stage) => isCall(stage, "select")))
      return `select(isempty(${this.code(first)}))`;
    if (id === "with" && second) return this.assign({ type: "assign", operator: "|=", left: first, right: second });
    if (id === "map" && needsPath(first)) return `[${this.pipe({ type: "iterate", target: identity }, first)}]`;
    if (id === "filter" && needsPath(first)) return this.code(call("map", call("select", first)));
    if (
      isNamed(node, "sortby groupby uniqueby minby maxby anyc allc") &&
      contains(first, (inner) => isBare(inner, "key path parent"))
    )
      throw new ShellError(`key, path and parent are not supported inside ${name}`, {
        hint: "Use sort_keys(.), or go through to_entries, as in: to_entries | sort_by(.key)",
      });
    if (id === "mapvalues" && args.length === 1)
      return this.assign(
        { type: "assign", operator: "|=", left: { type: "iterate", target: identity }, right: first },
        needsPath(first),
      );
    if ((id === "sub" || id === "match" || id === "test") && args.length === 1 && commaList(first).length > 1)
      return this.call({ ...node, args: commaList(first) });
    if (id === "sub" && second && args.length === 2 && namesGroups(second)) return plain("yq__expand");
    // jq's own is quicker, and differs only for a condition with several values.
    if (id === "select" && !contains(first, isRepeating)) return plain(name);
    // These are jq's when given a path or a stream, and yq's when given keys or a condition.
    if (id === "pick" && isPath(first)) return plain(name);
    if (id === "first" && !isCondition(first)) return plain(name);
    return plain(jqName(name, args.length));
  }

  private operator({ operator, ...node }: Of<"operator">): string {
    const isTest = testOperator.test(operator) && !isCall(stagesOf(node.left).at(-1) as YqExpression, "type");
    // Otherwise `.pool * 2` would repeat the text "5", and `.pool + 1` would append to it.
    const readsNumbers = this.isAllText && node.left.type !== "string" && node.right.type !== "string";
    if (readsNumbers && operator === "+") return `yq__add_texts(${this.list([node.left, node.right])})`;
    const [left, right] = [node.left, node.right].map((operand) =>
      isTest ? orNull(operand) : readsNumbers && /^[-*/%]$/.test(operator) ? asNumber(operand) : operand,
    ) as [YqExpression, YqExpression];
    if (operator === "==" || operator === "!=")
      return `(${this.equality(left, right)}${operator === "!=" ? " | not" : ""})`;
    const operands = this.list([left, right]);
    if (operator === "+") return `${this.hasDuration ? "yq__add_unless_date" : "yq__add"}(${operands})`;
    if (operator.startsWith("*")) return `yq__merge(${operands}; "${operator.slice(1)}")`;
    if (/^[<>]/.test(operator)) return `(yq__compare(${operands}) | . != null and .[0] ${operator} .[1])`;
    return `${this.group(left)} ${operator} ${this.group(right)}`;
  }

  /** yq compares scalars by their text, and takes `*` and `?` in a string as wildcards. */
  private equality(left: YqExpression, right: YqExpression): string {
    const text = literalText(right);
    const stages = stagesOf(left);
    if (text !== undefined && jqTypes.includes(text) && isCall(stages.pop() as YqExpression, "type"))
      return `${this.group(pipeOf(stages))} | type == "${text}"`;
    if (/[*?]/.test(text ?? "")) return `${this.group(left)} | any(strings, numbers; yq__glob(${this.code(right)}))`;
    if (isVariable(right)) return `yq__matches(${this.list([left, right])})`;
    const isPlain =
      text === undefined ? right.type === "verbatim" && right.code === "null" : !/^(?:-?\d|true$|false$)/.test(text);
    return isPlain ? `${this.group(left)} == ${this.group(right)}` : `yq__equal(${this.list([left, right])})`;
  }

  /** With no value to assign, yq changes nothing, where jq would drop the document or the key. */
  private assign({ operator, left, right }: Of<"assign">, keepsEmpty = true): string {
    if (contains(left, (node) => node.type === "recurse" && node.hasKeys)) {
      throw new ShellError("... cannot be assigned to", {
        hint: "For values use .., and for keys: (.. | objects) |= with_entries(.key |= upcase)",
      });
    }
    const stages = stagesOf(left);
    const isKey = isCall(stages.at(-1) as YqExpression, "key");
    const target = this.group(isKey ? pipeOf(stages.slice(0, -1)) : left);
    const value = this.group(right);
    if (isKey)
      return `reduce ([path${target}] | reverse[]) as $__step (.; yq__rename($__step; ${operator === "|=" ? "$__step[-1] | " : ""}${value}))`;
    if (operator === "|=") {
      if (!needsPath(right)) return `${target} |= ${keepsEmpty ? `(${value}, .)` : value}`;
      return `reduce path${target} as $__step (.; ($__path + $__step) as $__path | getpath($__step) |= (${value}, .))`;
    }
    const base = operator.replace(/=c?$|=/, "");
    const combined =
      base &&
      this.operator({
        type: "operator",
        operator: base,
        left: identity,
        right: { type: "verbatim", code: "$__new[-1]" },
      });
    return `([${value}] as $__new | if $__new == [] then . else ${target} ${combined ? `|= (${combined})` : "= $__new[-1]"} end)`;
  }

  /** jq's values have no style or comments, so the change goes to the YAML writer through `debug`. */
  private restyle({ property, isRelative, left, right }: Of<"restyle">): string {
    const id = folded(property).replace("type", "tag");
    if (id === "alias") throw new ShellError("an alias cannot be set", { hint: "Copy the value instead: .b = .a" });
    const stages = stagesOf(left).filter((stage) => !isCall(stage, "key"));
    const target = this.group(
      pipeOf(stages.map((stage) => (stage.type === "recurse" ? { ...stage, hasKeys: false } : stage))),
    );
    const value = `${isRelative ? "getpath($__step) | " : ""}${this.code(right)}`;
    const report = `([path${target} as $__step | [$__path + $__step, (${value})]] | ["yq:presentation", $__doc, "${id}", .] | debug) as $__reported`;
    return `(${report} | ${id === "tag" && !isRelative ? `${this.group(right)} as $__tag | ${target} |= yq__retag($__tag)` : "."})`;
  }

  /** `scope | left, right`. As in jq, `right` reads the scope's result, unless only the scope's input can have its key. */
  private ambiguous({ operator, scope, left, right, key }: Of<"ambiguous">): string {
    if (needsPath(left) || needsPath(right)) return this.pipe(scope, { type: "operator", operator, left, right });
    const has = this.code(call("has", literal(key)));
    const isInner = `any(__scope; ${has}) or ((${has} | not) and ${operator === "," ? "all" : "any"}(__scope; type == "object"))`;
    return `(def __scope: ${this.code(scope)}; def __left: ${this.code(left)}; def __right: ${this.code(right)};
      if ${isInner} then __scope | (__left ${operator} __right) else (__scope | __left) ${operator} __right end)`;
  }
}
