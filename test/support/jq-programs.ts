// Seeded jq command lines, valid and not, for comparing our jq with another.
import fc from "fast-check";

export interface JqCall {
  flags: string[];
  filter: string;
  input: string;
}

const words = (text: string) => fc.constantFrom(...text.split(" "));

/** Builtins that run for ever on some input, or whose answer depends on the machine or the moment. */
const unsettled =
  /^(range|combinations|repeat|until|while|recurse\/[12]|now|env|input_filename|get_|getpath|modulemeta|halt|jn|yn|(strf|strp|mk|gm|local|strflocal)time|date|(to|from)date)/;

const keys = words("a b c d e f g h i é");
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    words('null true false 0 1 2 -3 1.50 1e3 12345678901234567890 "" "a" "b" "a,b" "é😀" "\\ud800" "a\\u0000b" "1"'),
    fc.array(tie("json"), { maxLength: 5 }).map((items) => `[${items.join(",")}]`),
    fc
      .array(fc.tuple(keys, tie("json")), { maxLength: 11 })
      .map((pairs) => `{${pairs.map(([key, value]) => `"${key}":${value}`).join(",")}}`),
  ),
})) as { json: fc.Arbitrary<string> };

/** Enough to take the sort's path for long lists. */
const records = fc
  .array(words('"a" "b" "ab" "" "é" "\\uffff" "😀" "a\\u0000" "B"'), { minLength: 16, maxLength: 40 })
  .map((names) => `[${names.map((name, index) => `{"a":${name},"b":${index % 5}}`).join(",")}]`);

const shapes = [
  ...["F | F", "F, F", "[F]", "(F)?", "{a: (F), b: (F), c: 1}", "(F) + (F)", "(F) - (F)", "(F) == (F)", "(F) < (F)"],
  ...["(F) // (F)", "(F) and (F)", "(F) = (F)", "(F) |= (F)", "(F) += (F)", "(F) //= (F)", "-(F)", ".[F]", "(F) % (F)"],
  ...['"x\\(F)"', '@base64 "\\(F)"', "if F then F else F end", "try (F) catch (F)", "label $out | F, break $out"],
  ...["(F) as $x | F", "(F) as [$x] ?// {a: $x} | F", "reduce (F) as $x (F; F)", "foreach (F) as $x (F; F)"],
  ...["def f: 1; F | f", "def map(f): 2; F", "def _modify(a; b): 3; F", "def recurse: 4; F", "def g(f): [f]; g(F)"],
  ...["map(F)", "sort_by(F)", "group_by(F)", "unique_by(F)", "with_entries(F)", "del(F)", "map(F) | sort"],
];
const leaves = words('. .a .b .c .[] .[]? .[0] .[1:] .. 1 2 "a" null [] {} $v $w $ARGS $__loc__ @json @csv @sh');
const mistakes = words('_ _(1) __ _plus nosuch map length(1) $x $nosuch @nosuch | ) [ " def a::b .. = if 1a');

/** `builtins` is what jq's `builtins` gives. */
export function jqCalls(builtins: string[], seed: number, count: number): JqCall[] {
  const calls = builtins
    .filter((builtin) => !unsettled.test(builtin))
    .sort()
    .map((builtin) => {
      const [name, arity] = builtin.split("/");
      return arity === "0" ? name : `${name}(${new Array(Number(arity)).fill("F").join("; ")})`;
    });
  const filled = (forms: string[], part: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...forms), fc.array(part, { minLength: 4, maxLength: 4 }))
      .map(([form, parts]) => form.replace(/\bF\b/g, () => parts.pop() as string));
  const deeper = (part: fc.Arbitrary<string>) => fc.oneof(part, filled(shapes, part), filled(calls, part));
  const leaf = fc.oneof({ weight: 10, arbitrary: leaves }, { weight: 1, arbitrary: mistakes });
  const sorts = words("sort_by(.a) group_by(.a) unique_by(.a) map(.a)|sort map([.b,.a][1:])|sort sort_by(.a,.b)");
  const filters = fc.sample(
    fc.oneof({ weight: 15, arbitrary: deeper(deeper(leaf)) }, { weight: 1, arbitrary: sorts }),
    {
      seed,
      numRuns: Math.ceil(count / 3),
    },
  );
  const settings = fc.record({
    flags: fc.tuple(words("-c -c -c -r -Sc -ec -sc -ac"), words("a b é"), json),
    input: fc.oneof(
      { weight: 12, arbitrary: json },
      { weight: 6, arbitrary: records },
      { weight: 1, arbitrary: words("{ x") },
    ),
  });
  // Each filter runs three times with other variables and input, so the later runs use what the first compiled.
  return fc.sample(settings, { seed, numRuns: count }).map(({ flags: [flag, v, w], input }, index) => ({
    flags: [flag, "--arg", "v", v, "--argjson", "w", w],
    filter: ` ${filters[Math.floor(index / 3)]}`,
    input,
  }));
}
