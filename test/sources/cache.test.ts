import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { answerMcp, bodyOf, faulty, listen, open, reply, until } from "./support.js";

/** Gives the function that moves the clock on by some seconds. */
function clockOf(t) {
  let now = Date.now();
  t.mock.method(Date, "now", () => now++);
  return (seconds) => (now += seconds * 1000);
}

const lifetimes = [
  { seconds: 600 },
  { ttlMs: 60_000, seconds: 60 },
  { ttlMs: 1e12, seconds: 86_400 },
  { ttlMs: 0, seconds: 0 },
  { ttlMs: 0, cacheDuration: 30, seconds: 30 },
  { ttlMs: 60_000, cacheDuration: 30, seconds: 30 },
  { ttlMs: 60_000, cacheDuration: 90, seconds: 60 },
  { ttlMs: 60_000, cacheDuration: 0, seconds: 0 },
];

async function remote(t, hints) {
  return listen(t, async (request, response) => {
    const message = JSON.parse((await bodyOf(request)) || "{}");
    if (message.method !== "tools/list") return answerMcp(response, message);
    reply(response, 200, { jsonrpc: "2.0", id: message.id, result: { tools: [{ name: "t" }], ...hints } });
  });
}

async function isCached(t, server) {
  const source = await open(t, server);
  await source.close();
  return source.status.state === "idle";
}

for (const { ttlMs, cacheDuration, seconds } of lifetimes) {
  test(`ttlMs ${ttlMs} with cacheDuration ${cacheDuration} keeps a list for ${seconds} s`, async (t) => {
    const wait = clockOf(t);
    const server = { url: await remote(t, { ttlMs }), cacheDuration, headers: { Case: t.name } };
    await isCached(t, server);
    wait(seconds * 0.9);
    assert.equal(await isCached(t, server), seconds > 0);
    wait(seconds * 0.2);
    assert.equal(await isCached(t, server), false);
  });
}

test("a private list is not shown to other credentials", async (t) => {
  const url = await remote(t, { ttlMs: 60_000, cacheScope: "private" });
  const seen = [];
  for (const who of ["ana", "bo", "ana"]) seen.push(await isCached(t, { url, headers: { Authorization: who } }));
  assert.deepEqual(seen, [false, false, true]);
});

test("a process whose list has the SDKs' default ttlMs of 0 is cached all the same", async (t) => {
  const { server } = faulty();
  server.env.TTL = "0";
  assert.deepEqual([await isCached(t, server), await isCached(t, server)], [false, true]);
});

test("a running shell lists again when the list is stale, be the source idle or connected", async (t) => {
  const { server, logged } = faulty();
  server.env.TTL = "60000";
  await isCached(t, server);
  const wait = clockOf(t);
  const shell = await createShell({ mcpServers: { s: server } });
  t.after(() => shell.close());
  await shell.run("help; search count; mcp_s_count --help");
  assert.equal(logged("start").length, 1);
  writeFileSync(server.env.TOOLS, JSON.stringify([{ name: "newer" }]));
  wait(61);
  await until(async () => (await shell.run("help s")).text.includes("mcp_s_newer"));
  const lists = () => logged("got").filter((method) => method === "tools/list").length;
  assert.equal(lists(), 2);
  wait(61);
  await shell.run("help");
  await until(() => lists() === 3);
});
