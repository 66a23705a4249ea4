/**
 * yq's functions and operators, as jq. A key is the name and the parameters; the definition is called `yq_NAME`.
 * What is not here is jq's own. `_ask` has the host do what jq cannot: see `evaluate.ts`.
 */
const definitions: Readonly<Record<string, string>> = {
  // Traversal and operators.
  "_at($k)": `if type == "array" then length as $n
      | .[$k | if type == "string" then (tonumber? // .) else . end | if type == "number" and . < 0 and . >= -$n then . + $n else . end]
    elif type == "null" then .[$k] elif type == "object" then .[$k | tostring] else empty end`,
  "_glob($p)": `tostring | test("^" + ($p | gsub("(?<c>[^*?\\\\w])"; "\\\\" + .c) | gsub("\\\\*"; ".*") | gsub("\\\\?"; ".")) + "$"; "s")`,
  "_globbed($p)": `if type != "object" or has($p) then yq__at($p) else .[[keys_unsorted[] | select(yq__glob($p))] | if . == [] then $p else .[] end] end`,
  "_equal($a; $b)": `$a == $b or (($a | type) != ($b | type) and ([$a, $b] | map(strings, numbers, booleans | tostring) | length == 2 and .[0] == .[1]))`,
  "_matches($a; $p)": `yq__equal($a; $p) or ($p | type == "string" and (contains("*") or contains("?")) and any($a | strings, numbers; yq__glob($p)))`,
  "_or_null(f)": "if isempty(f) then null else f end",
  _text: `if type == "number" or type == "boolean" then tostring else . end`,
  "_compare($a; $b)": `if ($a | type) == ($b | type) then [$a, $b] elif $a == null or $b == null then null
    else [$a, $b] | map(tonumber? // error("cannot compare \\($a | tojson) with \\($b | tojson)")) end`,
  "_add($a; $b)": `($a | type) as $x | ($b | type) as $y
    | if $x == $y or $a == null or $b == null then $a + $b
    elif $x == "array" then $a + [$b]
    elif ($x == "number" or $y == "number") and any($a, $b | strings; test("^(0\\\\d+|\\\\d+(_\\\\d+)+)$"))
      then error("cannot tell whether to add or join \\($a | tojson) and \\($b | tojson). Use tonumber or tostring first")
    elif ([$a, $b] | map(scalars) | length) == 2 and ($x == "string" or $y == "string") then "\\($a)\\($b)" else $a + $b end`,
  "_add_unless_date($a; $b)": `if [$a, $b | strings] | join(" ") | test("^\\\\d{4}-\\\\d\\\\d-\\\\d\\\\d(T\\\\S+)? -?([\\\\d.]+[hms])+$")
    then error("a duration cannot be added to a date. Add seconds instead: fromdate + 3600 | todate") else yq__add($a; $b) end`,
  _number: `if type == "string" and test("^-?\\\\d+(\\\\.\\\\d+)?$") then tonumber else . end`,
  "_add_texts($a; $b)": `yq__add($a; $b) as $joined | [$a, $b]
    | if any(yq__number | type != "number") then $joined elif any(type == "number") then map(yq__number) | add
    else error("cannot tell whether to add or join \\($a | tojson) and \\($b | tojson). Use tonumber, or join(\\"\\") on a list of them") end`,
  "_merge($a; $b; $f)": `if $b == null then $a elif $a == null then $b elif ($a | type) == "object" or ($a | type) == "array" then yq__deep($a; $b; $f) else $a * $b end`,
  "_deep($a; $b; $f)": `($a | type) as $x | if $x == "object" and ($b | type) == $x then
      reduce ($b | keys_unsorted[]) as $k ($a; if has($k) then .[$k] = yq__deep(.[$k]; $b[$k]; $f) elif $f | contains("?") then . else .[$k] = $b[$k] end)
    elif $x == "array" and ($b | type) == $x and ($f | contains("+")) then $a + $b
    elif $x == "array" and ($b | type) == $x and ($f | contains("d")) then
      reduce ($b | keys[]) as $k ($a; .[$k] = yq__deep(.[$k]; $b[$k]; $f))
    elif ($f | contains("n")) and $a != null then $a else $b end`,
  "_rename($p; $k)": `if $p == [] then error("the top of a document has no key") else getpath($p[:-1]) |= with_entries(if .key == $p[-1] then .key = ($k | tostring) else . end) end`,
  "_retag($t)": `if $t == "!!str" then tostring elif $t == "!!int" or $t == "!!float" then tonumber
    elif $t == "!!bool" then tostring | ascii_downcase | toboolean elif $t == "!!null" then null else . end`,
  "_ask($q)": `($q | tojson) as $k | if $__answers | has($k) then $__answers[$k] | if .error then error(.error) else .values[] end else ["yq:ask", $k] | debug | empty end`,
  "_encode($format; $indent)": `yq__ask(["write", $format, $indent, tojson])`,
  "_decode($format)": `yq__ask(["read", $format, tostring])`,
  "_row($format)": `if type == "array" and all(type == "number" or (type == "string" and (test("^\\\\s|[\\",\\t\\r\\n]") | not)))
    then join(if $format == "csv" then "," else "\\t" end) else yq__encode($format; 0) | rtrimstr("\\n") end`,

  // The same name as in jq, with another meaning.
  "select(f)": `if isempty(f | select(.)) then empty else . end`,
  keys: "keys_unsorted",
  length: "yq__text | length",
  "has($k)": `if type == "object" then has($k | tostring) elif type == "array" and ($k | type) == "number" then has($k) else false end`,
  "map(f)": "[.[]? | f]",
  unique: "yq_unique_by(.)",
  "unique_by(f)": "yq_group_by(f) | map(.[0])",
  "group_by(f)": "[., [range(length)]] | transpose | group_by(.[0] | f) | sort_by(.[0][1]) | map(map(.[0]))",
  sort: "yq_sort_by(.)",
  "sort_by(f)": `if type == "object" then to_entries | sort_by(.value | f) | from_entries else sort_by(f) end`,
  to_entries: "values | to_entries",
  from_entries: `map(if has("key") then .key |= tostring else . end) | from_entries`,
  "with_entries(f)": "values | to_entries | map(f) | yq_from_entries",
  "sub($re; s)": "yq__text | gsub($re; s)",
  "_expand($re; $s)": `yq__text as $text | [$text | match($re; "g")] | reduce reverse[] as $m ($text; .[:$m.offset] + ($s
    | gsub("\\\\$(?:\\\\{(?<n>\\\\w+)\\\\}|(?<m>\\\\d+|\\\\$))"; (.n // .m) as $n | if $n == "$" then $n else
      first(([$m] + $m.captures)[$n | tonumber?], ($m.captures[] | select(.name == $n)), null).string // "" end)) + .[$m.offset + $m.length:])`,
  "test($re)": `yq__text | type == "string" and test($re)`,
  "split($s)": "values | split($s)",
  "contains($x)": `if type == "array" and ($x | type) != "array" then any(. == $x) elif . == null then $x == null else contains($x) end`,
  "pick($keys)": `. as $in | if type == "array" then [$keys[] as $k | select(has($k))[$k]]
    else reduce ($keys[] | tostring) as $k ({}; if $in | has($k) then .[$k] = $in[$k] else . end) end`,
  "first(f)": `if type == "array" or type == "object" then first(.[] | yq_select(f)) else empty end`,
  tag: `{string: "!!str", boolean: "!!bool", null: "!!null", array: "!!seq", object: "!!map"}[type] // if tostring | test("[.E]") then "!!float" else "!!int" end`,
  "env($name)": `$ENV[$name] // error("the variable \\($name) is not set, or not exported") | if test("^[A-Za-z/][\\\\w./-]{5,}$") then . else yq__decode("yaml") end`,
  now: "now | todate",

  // Only in yq.
  "strenv($name)": `$ENV[$name] // ""`,
  envsubst: `gsub("\\\\$(?:\\\\{(?<a>\\\\w+)(?:(?<colon>:?)[-=](?<usual>[^}]*))?\\\\}|(?<b>[A-Za-z_]\\\\w*))";
    .colon as $colon | ($ENV[.a // .b] | select(. != "" or $colon != ":")) // .usual // "")`,
  kind: `{array: "seq", object: "map"}[type] // "scalar"`,
  upcase: `if test("^[ -~]*$") then ascii_upcase else yq__ask(["case", true, .]) end`,
  downcase: `if test("^[ -~]*$") then ascii_downcase else yq__ask(["case", false, .]) end`,
  to_string: `if type == "array" or type == "object" then yq__encode("yaml"; 2) | rtrimstr("\\n") else tostring end`,
  to_number: "tonumber",
  "any_c(f)": "any(f)",
  "all_c(f)": "all(f)",
  "filter(f)": "[.[]? | yq_select(f)]",
  "omit($keys)": `if type == "array" then del(.[$keys[]]) else del(.[$keys[] | tostring]) end`,
  "sort_keys(f)": `reduce ([path(f)] | reverse[]) as $p (.; if getpath($p) | type == "object" then getpath($p) |= (to_entries | sort_by(.key) | from_entries) else . end)`,
  sort_keys: "yq_sort_keys(.)",
  "explode(f)": ".",
  split_doc: ".",
  array_to_map: "yq_with_entries(.)",
  pivot: `if .[0] | type == "array" then transpose else . as $rows | reduce (.[] | keys_unsorted[]) as $k ({}; .[$k] //= [$rows[][$k]]) end`,
  from_unix: "todate",
  to_unix: "fromdate",
  "to_json($indent)": `if $indent == 0 then tojson else yq__encode("json"; $indent) end`,
  to_json: "yq_to_json(2)",
  "to_yaml($indent)": `yq__encode("yaml"; $indent)`,
  to_yaml: "yq_to_yaml(2)",
  "to_xml($indent)": `yq__encode("xml"; $indent)`,
  to_xml: "yq_to_xml(2)",
  to_props: `yq__encode("props"; 2)`,
  to_csv: `yq__row("csv")`,
  to_tsv: `yq__row("tsv")`,
  from_json: "fromjson",
  ...Object.fromEntries(
    ["yaml", "xml", "csv", "tsv", "props", "toml", "python", "markdown", "html"].map((name) => [
      `from_${name}`,
      `yq__decode("${name}")`,
    ]),
  ),
  "load($path)": `yq__ask(["load", null, $path])`,
  "load_xml($path)": `yq__ask(["load", "xml", $path])`,
  "load_props($path)": `yq__ask(["load", "props", $path])`,
  "load_str($path)": `yq__ask(["load", "text", $path])`,
  to_uri: `@uri | gsub("%20"; "+")`,
  from_uri: `gsub("\\\\+"; " ") | @urid`,
  to_sh: `if type == "string" and test("^[\\\\w@%+=:,./-]+$") then . else @sh end`,
};

/** Other names for the same functions. Case and underscores do not count, so `sortKeys` is `sort_keys`. */
const aliases: Readonly<Record<string, string>> = {
  type: "tag",
  ascii_upcase: "upcase",
  ascii_downcase: "downcase",
  str_load: "load_str",
  xml_load: "load_xml",
  "@yaml": "to_yaml",
  "@xml": "to_xml",
  "@props": "to_props",
  "@csv": "to_csv",
  "@tsv": "to_tsv",
  "@uri": "to_uri",
  "@sh": "to_sh",
  "@urid": "from_uri",
  ...Object.fromEntries(["yaml", "json", "xml", "csv", "tsv", "props"].map((name) => [`@${name}d`, `from_${name}`])),
};

export const folded = (name: string): string => name.replace(/(?<!^)_/g, "").toLowerCase();

const nameOf = (signature: string): string => signature.replace(/\(.*/, "");
const arityOf = (signature: string): number => (signature.includes("(") ? signature.split(";").length : 0);
const signatures = Object.keys(definitions);
const byAlias = new Map(Object.entries(aliases).map(([alias, name]) => [folded(alias), name]));
const byCall = new Map(
  signatures.map((signature) => [`${folded(nameOf(signature))}/${arityOf(signature)}`, nameOf(signature)]),
);

/** The name to call in jq. */
export function jqName(name: string, arity: number): string {
  const known = byCall.get(`${folded(byAlias.get(folded(name)) ?? name)}/${arity}`);
  return known ? `yq_${known}` : name;
}

/** The definitions that a program needs, each after those that it uses. All of them would take jq long to compile. */
export function definitionsFor(program: string): string {
  const seen = new Set<string>();
  const collect = (code: string): string =>
    Array.from(code.matchAll(/\byq_(\w+)(\(?)/g), ([, name, bracket]) => {
      const signature = signatures.find((known) => (bracket ? known.startsWith(`${name}(`) : known === name));
      if (!signature || seen.has(signature)) return "";
      seen.add(signature);
      const body = definitions[signature] as string;
      return `${collect(body)}def yq_${signature}: ${body};\n`;
    }).join("");
  return collect(program);
}
