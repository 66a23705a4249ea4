import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { clients, project } from "../e2e/harness.js";
import { faulty } from "./support.js";

for (const [line, connect] of Object.entries(clients)) {
  test(`${line}: a malformed direct tool does not spoil the client's list`, async (t) => {
    const { server } = faulty();
    const outputSchema = { type: "object", properties: { n: { type: "number" } } };
    const tools = [
      { name: "good", outputSchema },
      { name: "dangling", outputSchema: { type: "object", properties: { n: { $ref: "#/nope" } } } },
      { name: "odd", description: "Kept", inputSchema: { required: "x" }, annotations: { readOnlyHint: "yes" } },
    ];
    writeFileSync(server.env.TOOLS, JSON.stringify(tools));
    const { client } = await connect(project(() => ({ mcpServers: { s: server }, bashOptions: { toolList: [] } })));
    t.after(() => client.close());
    const [, good, dangling, odd] = (await client.listTools()).tools;
    assert.deepEqual([good.outputSchema, dangling.outputSchema, odd.description], [outputSchema, undefined, "Kept"]);
  });
}
