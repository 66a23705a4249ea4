import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { readBudget } from "../../src/interfaces/cost/budget-file.js";
import type { SentList } from "../../src/interfaces/cost/inventory.js";
import { renderAudit } from "../../src/interfaces/cost/render.js";
import { audit, openBudget } from "../../src/interfaces/cost/report.js";
import { file, toolOf } from "./support.js";

const listOf = (sizes: object, source = "s"): SentList => ({
  source,
  tools: Object.entries(sizes).map(([name, bytes]) => toolOf(name, bytes)),
});

async function check(lists: SentList[], path: string, update = false) {
  const inventory = { lists, commandOf: (source, tool) => `mcp_${source}_${tool}`, definitions: [] };
  return audit(inventory, lists.length > 1, await openBudget(path, update));
}

const budget = { totalBytes: 1000, perToolBytes: 200, oversized: { big: 500 } };
const verdicts = [
  { sizes: { big: 500, a: 200, b: 200, c: 100 }, ok: true, says: /met\.\n$/ },
  { sizes: { big: 500, a: 200, b: 200, c: 101 }, ok: false, says: /the total is 1,001 bytes, 1 over totalBytes/ },
  { sizes: { big: 500, a: 201 }, ok: false, says: /a is 201 bytes, 1 over perToolBytes/ },
  { sizes: { big: 500, constructor: 201 }, ok: false, says: /constructor is 201 bytes/ },
  { sizes: { big: 501 }, ok: false, says: /big is 501 bytes, 1 over its "oversized" entry/ },
  { sizes: { big: 499 }, ok: true, says: /lower oversized.big from 500 to 499\n.*--update/ },
  { sizes: { big: 200 }, ok: true, says: /remove oversized.big/ },
  { sizes: { a: 100 }, ok: true, says: /remove oversized.big/ },
];
for (const { sizes, ok, says } of verdicts) {
  test(`budget against ${JSON.stringify(sizes)}`, async () => {
    const report = await check([listOf(sizes)], file("budget.json", budget));
    assert.equal(report.ok, ok);
    assert.match(renderAudit(report, false), says);
  });
}

test("an entry may use the server's name for a tool, unless two sources have it", async () => {
  const path = file("budget.json", budget);
  assert.equal((await check([listOf({ big: 400 }), listOf({ a: 100 }, "t")], path)).ok, true);
  assert.equal((await check([listOf({ big: 400 }), listOf({ big: 400 }, "t")], path)).ok, false);
});

test("a first budget holds exactly what there is", async () => {
  const path = file("first.json");
  await assert.rejects(check([listOf({ a: 100 })], path), /--update/);
  await check([listOf({ a: 100, ["__proto__"]: 5000 })], path, true);
  const { totalBytes, oversized } = await readBudget(path);
  assert.deepEqual([totalBytes, [...oversized]], [5100, [["__proto__", 5000]]]);
  assert.equal((await check([listOf({ a: 100, ["__proto__"]: 5000 })], path)).ok, true);
  assert.equal((await check([listOf({ ["__proto__"]: 5001 })], path)).ok, false);
});

test("a failed source fails the check, and nothing is written", async () => {
  const lists = [listOf({ a: 100 }), { source: "down", tools: [], error: "refused" }];
  const path = file("budget.json", budget);
  assert.equal((await check(lists, path, true)).ok, false);
  assert.equal(readFileSync(path, "utf8"), JSON.stringify(budget));
  await check(lists, file("never.json"), true);
  assert.equal(existsSync(file("never.json")), false);
});

test("--update changes only what it lowers", async () => {
  const lines = (total, ...entries) =>
    [
      "// Ours.",
      "{",
      `\t"totalBytes": ${total}, // All.`,
      '\t"perToolBytes": 200,',
      '\t"oversized": {',
      ...entries,
      "\t}",
      "}",
    ].join("\r\n");
  const before = lines(
    9000,
    '\t\t"gone": 300,',
    '\t\t"grown": 300,',
    "\t\t// Why.",
    '\t\t"shrunk": 900,',
    '\t\t"fixed": 900',
  );
  const path = file("edited.json", before);
  const report = await check([listOf({ grown: 400, shrunk: 800, fixed: 100, added: 700 })], path, true);
  assert.equal(readFileSync(path, "utf8"), lines(2000, '\t\t"grown": 300,', "\t\t// Why.", '\t\t"shrunk": 800'));
  assert.deepEqual(
    report.budget?.breaches.map(({ tool }) => tool),
    ["added", "grown"],
  );
});

test("--update keeps every comment, raises no ceiling, and leaves nothing more to lower", async () => {
  const bytes = fc.integer({ min: 80, max: 400 });
  const sizes = fc.dictionary(fc.constantFrom("a", "b", "c", "d.e"), bytes);
  const gaps = fc.infiniteStream(fc.constantFrom("", " ", "\n", "/* note, */", "// note\n"));
  const property = fc.asyncProperty(sizes, sizes, bytes, gaps, async (tools, entries, ceiling, gap) => {
    const text = JSON.stringify({ totalBytes: 700, perToolBytes: ceiling, oversized: entries }).replace(
      /[{}:,]/g,
      (sign) => gap.next().value + sign + gap.next().value,
    );
    const path = file("random.json", text);
    const { ok } = await check([listOf(tools)], path, true);
    const lowered = await readBudget(path);
    assert.equal(lowered.text.split("note").length, text.split("note").length);
    assert.ok((lowered.totalBytes as number) <= 700 && lowered.perToolBytes === ceiling);
    for (const name of Object.keys(tools))
      assert.ok((lowered.oversized.get(name) ?? ceiling) <= (entries[name] ?? ceiling));
    const again = await check([listOf(tools)], path);
    assert.deepEqual([again.ok, again.budget?.lowerings], [ok, []]);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test("a faulty budget is refused with its cause", async () => {
  const cases = [
    ['{ "totalBytes": 1, "perToolByte": 1 }', /perToolByte: unknown key. Did you mean "perToolBytes"/],
    ['{ "totalBytes": "4k" }', /totalBytes: must be/],
    ['{ "totalBytes": 1, "oversized": { "a": -1 } }', /oversized.a: must be at least 0/],
    ['{ "totalBytes": 1,\n"totalBytes": 9 }', /line 2: "totalBytes" is given twice/],
    ['{ "totalBytes": 1,000 }', /line 1/],
    ['{ "version": 2, "totalBytes": 1 }', /version: must be 1/],
    ["{}", /no ceiling/],
  ] as const;
  for (const [text, message] of cases) await assert.rejects(readBudget(file("bad.json", text)), message);
});
