import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadFile } from "../../src/interfaces/config/load.js";
import { until } from "../e2e/harness.js";
import { cuttable, needsPostgres, newDatabase, newFolder, sql, storeKinds } from "../storage/stores.js";
import { textOf } from "../support/shells.js";
import { bearer, roundRobin, spawnServer } from "./clients.js";
import { ana, atEnd, auth, bo, client, eras, gated, post, serve } from "./harness.js";

const bashOptions = { allowDataPersistence: true };

async function spawnGateway(config) {
  const file = join(newFolder(), "config.json");
  writeFileSync(file, JSON.stringify(config));
  const replica = await spawnServer([
    "--import",
    "./test/support/register.mjs",
    "src/interfaces/cli/main.ts",
    "serve",
    "--http",
    "0",
    "--config",
    file,
  ]);
  atEnd(() => replica.child.kill("SIGKILL"));
  return replica;
}

test("a caller's rate and running calls are limited, and the others go on", async () => {
  const { tool, calls } = gated();
  const { url } = await serve({ auth, tools: [tool], gateway: { maxRequestsPerMinute: 6, maxCallsPerCaller: 1 } });
  const session = await client("modern", url, ana);
  const held = session.shell("hold");
  await until(() => calls.length > 0);
  assert.match(await session.shell("echo"), /maxCallsPerCaller is 1\). Nothing was run/);
  calls[0].finish("");
  await held;
  const ping = (who) => post(url, { method: "ping" }, bearer(who.token));
  for (const _ of [4, 5, 6]) assert.equal((await ping(ana)).status, 200);
  const refused = await ping(ana);
  assert.deepEqual([refused.status, (await ping(bo)).status], [429, 200]);
  assert.ok(Number(refused.headers.get("retry-after")) > 0);
});

test("open streams are limited, and one that closes or is refused gives its place back", async () => {
  const { url } = await serve({ gateway: { maxSessionsPerCaller: 1 } });
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "subscriptions/listen" };
  const listen = (notifications?) =>
    post(url, { method: "subscriptions/listen", params: { notifications, _meta } }, headers);
  assert.match(await (await listen()).text(), /Invalid params/);
  const open = await listen({ toolsListChanged: true });
  assert.deepEqual([open.status, (await listen({})).status], [200, 429]);
  await open.body.cancel();
  await until(async () => (await listen({})).ok);
});

test("past its memory it starts no session, and a bad request gets a reason", async () => {
  const { url } = await serve({ gateway: { maxMemoryMb: 1 } });
  assert.match(await (await client("modern", url)).shell("echo"), /maxMemoryMb is 1/);
  assert.match(await (await fetch(url, { method: "POST", body: "{" })).text(), /not JSON/);
  assert.equal((await post(url, { method: "ping" }, { "x-cortex-tool-mode": "all" })).status, 400);
});

test("past its memory the largest sessions end and say so, and the small ones go on", async (t) => {
  const { url } = await serve({ auth, gateway: { maxMemoryMb: 8 } });
  let rss = 0;
  t.mock.method(process.memoryUsage, "rss", () => rss);
  const [small, files, variables] = await Promise.all([bo, ana, ana].map((who) => client("modern", url, who)));
  await small.shell("x=1");
  await files.shell("seq 500000 > /tmp/big");
  await variables.shell("x=$(seq 500000)");
  assert.equal(await files.shell("ls /tmp"), "big\n");
  rss = 2 ** 30;
  assert.equal(await small.shell("echo $x"), "1\n");
  for (const large of [files, variables]) assert.match(await large.shell(":"), /expired.*Nothing was run/);
  assert.equal(await small.shell("echo $x"), "1\n");
});

test("what a job wrote after its call counts towards its session's size", async (t) => {
  const { tool, calls } = gated();
  const { url } = await serve({ tools: [tool], jobTimeoutMs: 600_000, gateway: { maxMemoryMb: 8 } });
  let rss = 0;
  t.mock.method(process.memoryUsage, "rss", () => rss);
  const [small, large] = await Promise.all([1, 2].map(() => client("modern", url)));
  await small.shell("x=1");
  await large.shell("nohup bash -c 'hold; seq 500000 > /tmp/big; hold' &");
  for (const at of [0, 1]) {
    await until(() => calls.length > at);
    calls[at].finish("");
  }
  await small.shell("sleep 0.2");
  rss = 2 ** 30;
  assert.equal(await small.shell("echo $x"), "1\n");
  assert.match(await large.shell(":"), /expired.*Nothing was run/);
});

for (const era of eras) {
  test(`${era}: a stop finishes running calls and takes no new ones`, async () => {
    const { tool, calls } = gated();
    const { url, at, stop } = await serve({ tools: [tool] });
    const session = await client(era, url, { onListChanged: () => {} });
    const running = session.shell("hold");
    await until(() => calls.length > 0);
    const stopped = stop();
    assert.deepEqual([(await fetch(at("/readyz"))).status, (await fetch(at("/healthz"))).status], [503, 200]);
    assert.match(await session.shell("echo"), /stopping. Nothing was run/);
    calls[0].finish("finished");
    assert.equal(await running, "finished\n");
    await stopped;
  });
}

test("a key says that its session is gone after a restart, and the workspace is not", async () => {
  const config = { store: newFolder(), bashOptions };
  const call = async (url, command) =>
    textOf(
      await (await client("modern", url)).call({
        name: "shell",
        arguments: { command },
        _meta: { "mcpsh/conversation": "k" },
      }),
    );
  const first = await serve(config);
  await call(first.url, "x=1; echo kept > f");
  await first.stop();
  const { url } = await serve(config);
  assert.match(await call(url, "echo $x"), /expired/);
  assert.equal(await call(url, "cat f"), "kept\n");
});

for (const { kind, options, create } of storeKinds) {
  test(`${kind}: a replica that is killed during writes loses none that it acknowledged`, options, async () => {
    const config = { store: await create(), auth, bashOptions };
    const [doomed, survivor] = await Promise.all([spawnGateway(config), spawnGateway(config)]);
    const urls = [doomed.url, survivor.url];
    const proxy = await roundRobin(urls);
    // On a folder, sessions stay with their process, and only the workspace is shared.
    const writers = await Promise.all(urls.map((url) => client("modern", kind === "postgres" ? proxy : url, ana)));
    await Promise.all(writers.map((writer) => writer.shell(":")));
    const acknowledged = [];
    let next = 0;
    const write = async (writer) => {
      while (next < 40) {
        const n = next++;
        if (n === 20) setTimeout(() => doomed.child.kill("SIGKILL") && urls.shift(), 10);
        const answer = await writer.shell(`yes ${n} | head -n 5000 > f${n}; last=${n}`).catch(String);
        if (answer !== "" && kind === "folder") return;
        if (answer !== "") continue;
        acknowledged.push(n);
        writer.last = n;
      }
    };
    await Promise.all(writers.map(write));
    const stored = await (await client("modern", survivor.url, ana)).shell(
      "for f in f*; do echo $f $(uniq -c $f); done",
    );
    const lines = stored.trim().split("\n");
    for (const line of lines) assert.match(line, /^f(\d+) 5000 \1$/);
    assert.ok(acknowledged.length >= 36);
    for (const n of acknowledged) assert.ok(lines.includes(`f${n} 5000 ${n}`), `f${n}`);
    if (kind === "postgres")
      for (const writer of writers) assert.ok(Number(await writer.shell("echo $last")) >= writer.last);
    survivor.child.kill("SIGTERM");
    assert.deepEqual(await once(survivor.child, "exit"), [0, null]);
  });
}

test("with the database down, calls fail clearly and then recover", needsPostgres, async () => {
  const { url: store, cut, mend } = await cuttable(await newDatabase());
  const { url, at, logged } = await serve({ store, bashOptions, tools: [{ name: "fail_store", execute: cut }] });
  const [session, old] = [await client("modern", url), await client("legacy", url)];
  await session.shell("x=1; echo 1 > a");
  const ran = await session.shell("x=2; echo 2 > b; seq 9000; fail_store");
  assert.ok(ran.length <= 4096, `${ran.length} characters`);
  assert.match(ran, /script ran, but its changes to ".*\/b" were not saved.*call ran, but .*variables.* not saved/s);
  const refusals = [await session.shell("echo"), await old.shell("echo").catch(String)];
  for (const refusal of refusals) assert.match(refusal, /database is unavailable.*Nothing was run/);
  assert.deepEqual([(await fetch(at("/readyz"))).status, (await fetch(at("/healthz"))).status], [503, 200]);
  mend();
  assert.deepEqual([await session.shell("echo $x; ls"), await old.shell("ls")], ["1\na\n", "a\n"]);
  assert.equal((await fetch(at("/readyz"))).status, 200);
  assert.deepEqual(await sql(store, "select count(*)::int from mcpsh_audit where event->>'tool' = 'fail_store'"), [
    { count: 1 },
  ]);
  assert.ok(!JSON.stringify([logged, ran, refusals]).includes(new URL(store).password || "://mcpsh"));
});

test("a session that is ended during a call leaves no files in the database", needsPostgres, async () => {
  const { tool, calls } = gated();
  const store = await newDatabase();
  const { url, stop } = await serve({ store, tools: [tool] });
  const session = await client("legacy", url);
  session.shell("echo > /tmp/t; hold").catch(() => {});
  await until(() => calls.length > 0);
  await session.transport.terminateSession();
  await stop();
  assert.deepEqual(await sql(store, "select id from mcpsh_volumes"), []);
});

test("the deployment template loads", async () => {
  Object.assign(process.env, { DATABASE_URL: "postgres://db/mcpsh", CI_BOT_TOKEN: "t" });
  const { store, gateway } = await loadFile("templates/gateway.jsonc");
  assert.deepEqual([store, gateway.host], ["postgres://db/mcpsh", "0.0.0.0"]);
});

test("a source that fails to start is logged once, however often it is tried", async () => {
  const { url, logged } = await serve({ mcpServers: { gone: { command: "/no/such/program" } } });
  assert.match(await (await client(eras[0], url)).shell("help; help"), /gone: unavailable/);
  const failures = logged.filter(({ event }) => event === "source_failed");
  assert.deepEqual(
    failures.map(({ source }) => source),
    ["gone"],
  );
});
