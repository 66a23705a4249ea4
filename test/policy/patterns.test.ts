import assert from "node:assert/strict";
import { test } from "node:test";
import { selectTools } from "../../src/tools/sources/tool-list.js";
import { adds, openShell, reads, upstream } from "../support/shells.js";

const declared = {
  get: reads,
  add: { ...adds, openWorldHint: false },
  send: adds,
  drop_row: undefined,
  "drop.all": undefined,
  consent: reads,
};
const meta = { consent: { "anthropic/requiresUserInteraction": true } };
const open = (options) =>
  openShell({ mcpServers: { db: upstream(declared, { meta, prefixTools: false }) }, ...options });

// The tools that need approval, beside `consent`, which always does.
const policies = [
  [{}, ""],
  [{ ask: ["@destructive"] }, "drop_row drop.all"],
  [{ ask: ["@openWorld"] }, "send drop_row drop.all"],
  [{ ask: ["@write"], allow: ["drop*"] }, "add send"],
  [{ ask: ["@destructive"], allow: ["*", "consent"] }, "drop_row drop.all"],
  [{ ask: ["*"], allow: ["@write"] }, "get"],
  [{ ask: ["drop*"], allow: ["drop*"] }, "drop_row drop.all"],
  [{ ask: ["drop_row*"], allow: ["drop_row"] }, ""],
  [{ ask: ["drop_all"], allow: ["drop*"] }, "drop.all"],
];

for (const [policy, expected] of policies) {
  test(`${JSON.stringify(policy)} asks about: ${expected}`, async () => {
    const asked = [];
    const shell = await open({ policy, onApproval: ({ tool }) => asked.push(tool) > 0 });
    await shell.run(Object.keys(declared).join("; "));
    assert.equal(asked.join(" "), `${expected} consent`.trim());
  });
}

test("with askBy client, what needs approval is a direct function and no command", async () => {
  const shell = await open({ policy: { ask: ["drop_row"], askBy: "client" } });
  const names = (await shell.definitions()).map(({ name }) => name);
  assert.deepEqual(names, ["shell", "drop_row", "consent"]);
  assert.doesNotMatch((await shell.run("drop_row; consent")).text, /^(drop_row|consent)$/m);
  assert.equal((await shell.call("drop_row")).content[0].text, "drop_row");
});

test("help marks as destructive what @destructive matches", async () => {
  const { stdout } = await (await open()).run("help add; help drop_row");
  assert.deepEqual(stdout.match(/\w+(?= +# destructive)/g), ["drop_row"]);
});

test("a source's own lists use the same patterns, and a tool for an app alone is left out", async () => {
  const shownTo = (name, ...visibility) => ({ name, _meta: { ui: { visibility } } });
  const listed = [
    { name: "a/b" },
    { name: "a.c" },
    { name: "!d" },
    shownTo("app", "app"),
    shownTo("both", "app", "model"),
  ];
  const kept = async (...lists) => (await selectTools(listed, ...lists)).map(({ name }) => name).join(" ");
  assert.equal(await kept(), "a/b a.c !d both");
  assert.equal(await kept(["a*"], ["a_c"]), "a/b");
  assert.equal(await kept(undefined, ["a?b", "!d"]), "a.c both");
});
