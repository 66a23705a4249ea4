import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../e2e/harness.js";
import { ana, auth, bo, client, eras, serve, stateful } from "./harness.js";

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("each caller has a process of their own, unless the source is shared", async () => {
  const { url, stop } = await serve({ auth, mcpServers: { own: stateful, all: { ...stateful, shared: true } } });
  const script = "echo $(mcp_own_count) $(mcp_all_count)";
  const answers = [];
  for (const who of [ana, bo, ana]) answers.push(await (await client("modern", url, who)).shell(script));
  assert.deepEqual(answers, ["1 1\n", "1 2\n", "2 3\n"]);
  const pid = Number(await (await client("legacy", url, bo)).shell("mcp_own_pid"));
  await stop();
  assert.equal(isRunning(pid), false);
});

for (const era of eras) {
  test(`${era}: a tool that one caller's connection gains is theirs alone`, async () => {
    const { url } = await serve({
      auth,
      mcpServers: { s: stateful },
      bashOptions: { toolList: ["mcp_s_unlock", "mcp_s_ask", "mcp_s_hang"] },
    });
    const changes = { ana: 0, bo: 0 };
    const hers = await client(era, url, { ...ana, onListChanged: () => changes.ana++ });
    const names = async (session) => (await session.client.listTools()).tools.map(({ name }) => name);
    await names(hers);
    const his = await client(era, url, { ...bo, onListChanged: () => changes.bo++ });
    changes.ana = 0;
    await hers.shell("mcp_s_unlock");
    await until(() => changes.ana > 0);
    assert.equal((await hers.call({ name: "mcp_s_unlocked" })).content[0].text, "open");
    assert.deepEqual([await names(his), changes.bo], [["shell", "mcp_s_pid", "mcp_s_count"], 0]);
  });
}

test("a shared server's question goes to no one while it could be another caller's", async () => {
  const { url } = await serve({ auth, mcpServers: { s: { ...stateful, shared: true } } });
  const onElicit = () => ({ action: "accept", content: {} });
  const [hers, his] = [
    await client("modern", url, { ...ana, onElicit }),
    await client("legacy", url, { ...bo, onElicit }),
  ];
  assert.equal(await hers.shell("mcp_s_ask"), "accept\n");
  his.shell("mcp_s_hang").catch(() => {});
  let polls = 0;
  await until(async () => Number(await hers.shell("mcp_s_count")) > ++polls);
  assert.match(await hers.shell("mcp_s_ask"), /^decline/);
});

test("processes are limited in number, an idle one is ended, and its caller is told", async () => {
  const gateway = { maxConnections: 1, connectionIdleMs: 800 };
  const { url } = await serve({ auth, gateway, mcpServers: { s: stateful } });
  const [hers, his] = [await client("modern", url, ana), await client("modern", url, bo)];
  const pid = Number(await hers.shell("mcp_s_pid"));
  assert.match(await his.shell("mcp_s_pid"), /maxConnections is 1\)\nThe tool was not called.*\[exit 69\]/s);
  await until(() => !isRunning(pid));
  assert.match(await hers.shell("mcp_s_count"), /^1\nmcpsh: s was reconnected because it was idle/);
});
