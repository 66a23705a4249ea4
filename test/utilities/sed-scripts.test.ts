import { test } from "node:test";
import fc from "fast-check";
import { assertSameAsBash, joined, quote, sample, withGnu } from "../pattern/support.js";

const starts = ["1", "2", "4", "$", "/a/", "/B/I", "\\,c,", "0~2", "2~3"];
const ends = ["1", "3", "$", "/b/", "+1", "~2", "+0"];
const address = fc.oneof(
  fc.constantFrom("", "", "0,/a/", "$!", "2 ! "),
  fc.constantFrom(...starts),
  fc
    .tuple(fc.constantFrom(...starts), fc.constantFrom(...ends), fc.constantFrom("", "", "!"))
    .map(([from, to, not]) => `${from},${to}${not}`),
);
const actions = [
  ..."pPdgGhHxnNz=lq",
  ...[
    "Q 3",
    "b",
    "b end\n",
    "t end\n",
    "T end\n",
    "y/abc/xyz/",
    "a one\n",
    "i\\\n two\n",
    "c three\n",
    "r other\n",
    "R other\n",
  ],
  ...[
    "s/a/X/",
    "s/b*/-/g",
    "s|[bc]|\\u&|2p",
    "s/\\n/+/",
    "s/^./&\\n/Mg",
    "s/\\(.\\)\\(.\\)/\\2\\1/",
    "w /dev/stdout\n",
  ],
];

function scripts(depth: number): fc.Arbitrary<string> {
  const simple = fc.constantFrom(...actions);
  const action =
    depth === 0
      ? simple
      : fc.oneof(
          simple,
          simple,
          scripts(depth - 1).map((body) => `{${body}}`),
        );
  const command = fc.tuple(address, action).map((parts) => parts.join(""));
  return fc.constantFrom(";", "\n", " ; ").chain((separator) => joined(command, 1, 3, separator));
}

const setUp =
  "printf '%s\\n' abc b '' cab aa bcb > f; printf 'a\\nb\\n' > g; printf 'c\\na' > open; printf '1\\n2\\n' > other";

test("random scripts do what they do in GNU sed", withGnu, () => {
  const inputs = fc.constantFrom("f", "-n f", "f g", "-s f g", "open", "open g");
  const commands = sample(fc.tuple(scripts(2), inputs), 250).map(
    ([script, rest]) => `sed ${quote(`${script}\n:end`)} ${rest}`,
  );
  return assertSameAsBash(setUp, commands);
});

test("random text is refused or run as GNU sed does", withGnu, () => {
  const tokens = fc.constantFrom(..."s//////,;{}!$12pdagy\\[] \n", "s/a/b/");
  const commands = sample(joined(tokens, 1, 7), 250).map((script) => `sed ${quote(script)} g`);
  return assertSameAsBash(setUp, commands);
});
