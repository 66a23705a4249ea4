import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { userPaths } from "../../src/tools/sources/paths.js";
import { call, faulty, names, open, scratch, secret, until } from "./support.js";

const isRunning = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

test("a sloppy server works, with one spawn", async (t) => {
  const { server, logged } = faulty("banner,noisy,nameless");
  const source = await open(t, server);
  assert.equal(await call(source, "odd"), "bare");
  assert.equal((await call(source, "big")).length, 50_000_000);
  assert.equal(await call(source, "refuse"), "no access for [hidden]");
  assert.equal(logged("start").length, 1);
});

test("an older server is never probed, so it may ignore the probe or exit on it", async (t) => {
  const { server, logged } = faulty("dies-on-probe");
  assert.equal(await call(await open(t, server), "count"), "1");
  assert.equal(logged("start").length, 1);
  assert.deepEqual(logged("got"), ["initialize", "notifications/initialized", "tools/list", "tools/call"]);
});

for (const legacy of ["serve", "reject"]) {
  test(`a server that would ${legacy} the older protocol gets the newer, with one spawn`, async (t) => {
    const { server, logged } = faulty("", { args: ["test/sources/fixtures/modern.mjs", legacy] });
    assert.deepEqual([(await open(t, server)).diagnosis.protocol, logged("start").length], ["2026-07-28", 1]);
  });
}

test("env wins over envFile, and our other variables stay ours", async (t) => {
  const { server } = faulty();
  const envFile = join(scratch(), ".env");
  writeFileSync(envFile, '# note\r\nexport A="from file"\r\nB=lost\r\n');
  process.env.C = "ours";
  const source = await open(t, { ...server, envFile, env: { ...server.env, B: "given" } });
  assert.equal(await call(source, "env"), "from file,given,");
  assert.match((await open(t, { ...server, envFile: `${envFile}x` })).status.cause, /cannot read .*ENOENT/);
});

test("a question that may be from another session's call is declined, also after that call is cancelled", async (t) => {
  const source = await open(t, faulty().server);
  const notices = [];
  const onQuestion = async () => ({ action: "accept", content: {} });
  const [hers, his] = [{ session: {}, onQuestion, onNotice: (notice) => notices.push(notice) }, { session: {} }];
  const answer = async () => JSON.parse(await call(source, "ask", hers)).action;
  const controller = new AbortController();
  const hang = (caller) => assert.rejects(call(source, "hang", { ...caller, signal: controller.signal }));
  const hanging = [hang(hers)];
  assert.equal(await answer(), "accept");
  hanging.push(hang(his));
  assert.equal(await answer(), "decline");
  controller.abort();
  await Promise.all(hanging);
  assert.equal(await answer(), "decline");
  assert.match(notices[0], /declined, since it could have been for another session/);
});

test("lists: a malformed tool, many pages, a loop, and include and exclude lists", async (t) => {
  const { server } = faulty();
  writeFileSync(server.env.TOOLS, JSON.stringify([null, { name: "a", description: null }, { name: "a" }, {}]));
  assert.deepEqual((await open(t, server)).tools, [{ name: "a", inputSchema: { type: "object" } }]);
  assert.equal((await open(t, faulty("pages").server)).tools.length, 300);
  assert.match((await open(t, faulty("loop").server)).status.cause, /repeats a cursor/);
  assert.deepEqual(names(await open(t, faulty("", { includeTools: ["c*"], excludeTools: ["crash"] }).server)), [
    "count",
  ]);
  assert.deepEqual(names(await open(t, faulty("", { includeTools: [] }).server)), []);
});

test("failures name their cause and no secret", async (t) => {
  const { server } = faulty("dies");
  const dead = await open(t, { ...server, args: [...server.args, "--pin=hunter2", "serve"] });
  assert.equal(dead.status.cause, "the server exited with code 3");
  assert.match(dead.diagnosis.log, /^bad key \[hidden\] --pin=\[hidden\]/);
  assert.match((await open(t, faulty("silent", { startupTimeoutMs: 200 }).server)).status.cause, /no answer within/);
  assert.match((await open(t, { command: "no-such-program" })).status.cause, /no-such-program was not found/);
  assert.match((await open(t, { command: "x", args: ["${NOT_SET_1}"] })).status.cause, /NOT_SET_1 is not set/);
});

test("a server that keeps failing is tried less and less often", async (t) => {
  const { server } = faulty();
  const source = await open(t, { ...server, command: "no-such-program" });
  const request = () => source.request("ping", {}, { signal: new AbortController().signal });
  for (let tries = 0; tries < 4; tries++) await assert.rejects(request(), { fix: /full path\.$/ });
  await assert.rejects(request(), { sent: false, message: /not found/, fix: /next try is in \d s/ });
});

test("a cancelled call leaves the server and its state alone", async (t) => {
  const { server, logged } = faulty();
  const source = await open(t, server);
  const controller = new AbortController();
  await call(source, "count");
  await assert.rejects(call(source, "hang", { signal: controller.signal, onProgress: () => controller.abort() }));
  assert.equal(await call(source, "count"), "2");
  assert.equal(logged("cancelled").length, 1);
});

test("a crashed call is not sent again, and the next one says that state was lost", async (t) => {
  const { server, logged } = faulty();
  const source = await open(t, server);
  const notices = [];
  await call(source, "count");
  await assert.rejects(call(source, "crash"), { sent: true, message: "the server exited with code 1" });
  assert.equal(await call(source, "count", { onNotice: (notice) => notices.push(notice) }), "1");
  assert.match(notices.join(), /state is lost/);
  assert.deepEqual(logged("call"), ["count", "crash", "count"]);
});

test("a changed list is known when the call returns, and questions reach the caller", async (t) => {
  const source = await open(t, faulty().server);
  await call(source, "grow");
  assert.ok(names(source).includes("grown"));
  const onQuestion = async () => ({ action: "accept", content: {} });
  assert.deepEqual(JSON.parse(await call(source, "ask", { onQuestion })), { action: "accept", content: { size: "M" } });
  assert.deepEqual(JSON.parse(await call(source, "ask")), { action: "decline" });
});

test("a cached list starts nothing, holds no secret and never makes a wrong call", async (t) => {
  const { server, logged } = faulty();
  await (await open(t, server)).close();
  const { cache } = userPaths();
  const files = readdirSync(cache).filter((name) => name.endsWith(".json"));
  assert.ok(!files.some((name) => readFileSync(join(cache, name), "utf8").includes(secret)));

  writeFileSync(
    server.env.TOOLS,
    JSON.stringify([{ name: "count", inputSchema: { type: "object", required: ["n"] } }]),
  );
  const source = await open(t, server);
  assert.deepEqual([source.status.state, source.tools.length, logged("start").length], ["idle", 10, 1]);
  await assert.rejects(call(source, "count"), { sent: false, message: /has changed/ });
  assert.deepEqual([names(source), logged("call")], [["count"], []]);
  const other = await open(t, { ...server, env: { ...server.env, API_KEY: "another" } });
  assert.equal(other.status.state, "ready");
});

for (const ending of ["close", "SIGKILL"]) {
  test(`a stubborn process tree ends with its host: ${ending}`, {
    skip: process.platform === "win32" && "needs process groups",
  }, async () => {
    const { server, logged } = faulty("stubborn");
    const script = `
      const { McpSource } = await import("./src/tools/sources/mcp-source.ts");
      const source = new McpSource("s", ${JSON.stringify(server)});
      await source.listed();
      ${ending === "close" ? "await source.close()" : 'process.kill(process.pid, "SIGKILL")'}`;
    const flags = ["--import", "./test/support/register.mjs", "--input-type=module", "-e", script];
    await once(spawn(process.execPath, flags, { stdio: "ignore" }), "exit");
    assert.equal(logged("start").length, 2);
    await until(() => !logged("start").some(isRunning));
  });
}
