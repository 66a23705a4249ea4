import assert from "node:assert/strict";
import { test } from "node:test";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { Engine } from "../../src/interfaces/library/engine.js";
import { ShellSession } from "../../src/interfaces/library/session.js";
import { upstream } from "../support/shells.js";
import { faulty } from "./support.js";

const perCaller = { maxConnections: 10, connectionIdleMs: 60_000 };

for (const [way, hosting] of Object.entries({ "one user": {}, "a gateway": { perCaller } })) {
  test(`for ${way}, a call that waited while its source was replaced goes to the new one`, async (t) => {
    const log = [];
    const configOf = (label) =>
      parseConfig({ mcpServers: { db: upstream({ drop: {} }, { log, label }) }, policy: { ask: ["*"] } });
    const engine = await Engine.open(configOf("old "), {}, hosting);
    t.after(() => engine.close());
    const onApproval = async () => {
      await engine.reconfigure(configOf("new "));
      await engine.pool.catalog.sources[0].listed();
      return true;
    };
    const { text } = await new ShellSession(engine).run("mcp_db_drop", { onApproval, caller: { subject: "ann" } });
    assert.deepEqual([text, log], ["new drop\n", ["new drop"]]);
  });
}

test("an approval for the session does not pass to another server of the same name", async (t) => {
  const [staging, production] = [faulty().server, faulty().server];
  const configOf = (db) => parseConfig({ mcpServers: { db }, policy: { ask: ["*"] } });
  const engine = await Engine.open(configOf(staging));
  t.after(() => engine.close());
  const session = new ShellSession(engine);
  const onApproval = t.mock.fn(() => "session");
  for (const [db, questions] of [
    [staging, 1],
    [staging, 1],
    [production, 2],
  ]) {
    await engine.reconfigure(configOf(db));
    assert.equal((await session.run("mcp_db_count", { onApproval })).exitCode, 0);
    assert.equal(onApproval.mock.callCount(), questions);
  }
});

test("a changed limit holds for a script that is running", async (t) => {
  const tools = [
    { name: "lower", execute: () => engine.reconfigure(parseConfig({ tools, policy: { maxCallsPerRun: 1 } })) },
  ];
  const engine = await Engine.open(parseConfig({ tools }));
  t.after(() => engine.close());
  assert.match((await new ShellSession(engine).run("lower; lower")).text, /maxCallsPerRun is 1/);
});
