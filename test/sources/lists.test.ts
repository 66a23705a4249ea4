import assert from "node:assert/strict";
import { test } from "node:test";
import { RefusalError } from "../../src/tools/protocol/errors.js";
import { readPages } from "../../src/tools/protocol/pages.js";
import { call, faulty, open, until } from "./support.js";

const { signal } = new AbortController();
const refusal = new RefusalError("bad cursor", -32602);

/** Each page is its names and its next cursor, in the order in which they are asked for. */
const pagings = [
  { name: "a number", pages: [["a", 0], ["b", 1], ["c"]], all: "abc" },
  {
    name: "empty",
    pages: [
      ["a", ""],
      ["b", "x"],
      ["c", null],
    ],
    all: "abc",
  },
  { name: "the same each time", pages: [["a", "s"], ["b", "s"], ["c"]], all: "abc" },
  { name: "after an empty page", pages: [["", "x"], ["a"]], all: "a" },
  {
    name: "empty at the end, and starts again",
    pages: [
      ["a", "x"],
      ["b", ""],
      ["a", "x"],
    ],
    all: "ab",
  },
  {
    name: "empty on the only page",
    pages: [
      ["ab", ""],
      ["ba", ""],
    ],
    all: "ab",
  },
  { name: "empty at the end, and refused", pages: [["a", ""], refusal], all: "a" },
];

for (const { name, pages, all } of pagings) {
  test(`a list is whole when its cursor is ${name}`, async () => {
    let asked = 0;
    const { entries, skipped } = await readPages("prompts", async ({ cursor }) => {
      assert.equal(cursor, pages[asked - 1]?.[1]);
      const page = pages[asked++];
      if (page === refusal) throw page;
      return { prompts: [...page[0]].map((name) => ({ name })), nextCursor: page[1] };
    });
    assert.deepEqual([entries.map(({ name }) => name).join(""), skipped, asked], [all, 0, pages.length]);
  });
}

test("prompts, resources and the title come from the cache, and changes are followed", async (t) => {
  const { server, logged } = faulty("lists");
  await (await open(t, server)).close();
  const source = await open(t, server);
  const listed = () => Promise.all(["prompts", "resources", "resourceTemplates"].map((k) => source.list(k, signal)));
  assert.deepEqual(await listed(), [[{ name: "p0" }], [{ uri: "x:1", icons: [{ src: "i" }] }, { uri: "x:2" }], []]);
  assert.deepEqual([source.title, source.capabilities.prompts, logged("start").length], ["The S", {}, 1]);
  const changes = [];
  source.onListChange((kind) => changes.push(kind));
  await call(source, "grow");
  await until(() => changes.length > 0);
  await source.close();
  assert.deepEqual(changes, ["prompts"]);
  assert.deepEqual(await (await open(t, server)).list("prompts", signal), [{ name: "p1" }]);
  assert.equal(logged("start").length, 2);
});

test("a server that never answers for its prompts starts and serves calls all the same", async (t) => {
  const source = await open(t, faulty("lists,no-prompts").server);
  assert.equal(await call(source, "count"), "1");
  await assert.rejects(source.list("prompts", AbortSignal.timeout(20)), /cancelled/);
});

test("a server that declares no prompts is not asked for them", async (t) => {
  const { server, logged } = faulty();
  assert.deepEqual(await (await open(t, server)).list("prompts", signal), []);
  assert.ok(!logged("got").includes("prompts/list"));
});

test("a server that dies of listing its prompts is not asked again", async (t) => {
  const { server, logged } = faulty("lists,dies-on-prompts");
  const source = await open(t, server);
  await until(() => source.status.state === "idle");
  assert.deepEqual([await call(source, "count"), await call(source, "count")], ["1", "2"]);
  await source.close();
  assert.equal(logged("got prompts/list").length, 1);
});
