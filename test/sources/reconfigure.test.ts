import assert from "node:assert/strict";
import { test } from "node:test";
import { parseConfig } from "../../src/interfaces/config/schema.js";
import { Engine } from "../../src/interfaces/library/engine.js";
import { ShellSession } from "../../src/interfaces/library/session.js";
import { upstream } from "../support/shells.js";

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
