import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDocument } from "../../src/interfaces/config/document.js";
import { editText } from "../../src/interfaces/config/edit/edit.js";

const at = (key, more) => ({ key: key.split("/"), ...more });

const cases = [
  [
    "a.json",
    '{\n\t// one\n\t"a": 1, // two\n\t"b": 2 // three\n}',
    at("b"),
    '{\n\t// one\n\t"a": 1 // two\n\t // three\n}',
  ],
  ["a.json", '{\n  // one\n  "a": {},\n  "b": { "c": 1 },\n}', at("b/c"), '{\n  // one\n  "a": {},\n  "b": {  },\n}'],
  [
    "a.json",
    '\uFEFF{\r\n\t"a": 1 // one\r\n}\r\n',
    at("b/c", { value: 2 }),
    '\uFEFF{\r\n\t"a": 1, // one\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}\r\n',
  ],
  ["a.json", '{"a": [\n  1 // one\n]}', at("a", { add: 2 }), '{"a": [\n  1, // one\n  2\n]}'],
  ["a.json", '{"a": [1, /* one */ 2]}', at("a", { drop: 2 }), '{"a": [1 /* one */ ]}'],
  ["a.json", '{"n": 12345678901234567890}', at("a", { value: 1 }), '{"n": 12345678901234567890,\n  "a": 1\n}'],
  ["a.json", "", at("a", { add: 1 }), '{\n  "a": [\n    1\n  ]\n}\n'],
  [
    "a.toml",
    '# one\n[s.db]\nx = """\n[s.other]\n"""\n[s.db.env]\nK = "v"\n\n# two\n[s.keep]\ny = 1 # three\n',
    at("s/db"),
    "# one\n\n# two\n[s.keep]\ny = 1 # three\n",
  ],
  ["a.toml", "[s]\ndb.x = 1\ndb.y = 2\nkeep = { z = 1 }\n", at("s/db"), "[s]\nkeep = { z = 1 }\n"],
  [
    "a.toml",
    "s = { db = { x = 1 } } # one\n",
    at("s/b", { value: { y: [2] } }),
    "s = { db = { x = 1 }, b = { y = [2] } } # one\n",
  ],
  ["a.toml", "a = 1\r\n", at("s/my.db", { value: { x: "C:\\" } }), 'a = 1\r\n\r\n[s."my.db"]\r\nx = "C:\\\\"\r\n'],
  ["a.toml", "[p] # one\na = 1\n", at("p/ask", { add: "x" }), '[p] # one\nask = ["x"]\na = 1\n'],
  ["a.toml", "[[r]]\na = 1\n[[r]]\na = 2\n", at("r", { value: [{ a: 3 }] }), "[[r]]\na = 3\n"],
];

for (const [path, before, change, expected] of cases) {
  test(`${JSON.stringify(change)} in ${JSON.stringify(before)}`, async () => {
    const { text, undo } = await editText(path, before, [change]);
    assert.equal(text, expected);
    if (before === "" || change.drop || change.add === "x") return;
    const parsed = async (of) => JSON.parse(JSON.stringify(await parseDocument(path, of.replace("\uFEFF", ""))));
    const [original, undone] = [await parsed(before), await parsed((await editText(path, text, undo)).text)];
    for (const key of Object.keys(original)) assert.deepEqual(undone[key], original[key]);
  });
}

test("an edit that would not read back as meant is refused", () =>
  assert.rejects(editText("a.json", '{"a": 1, "a": 2}', [at("a")]), /cannot change safely\. Edit these by hand: a\./));
