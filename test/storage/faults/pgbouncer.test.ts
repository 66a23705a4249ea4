import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../../e2e/harness.js";
import { roundRobin } from "../../gateway/clients.js";
import { atEnd, client, gated, serve } from "../../gateway/harness.js";
import { needsPostgres, newFolder, sql } from "../stores.js";

const skip = needsPostgres.skip || (spawnSync("pgbouncer", ["--version"]).status !== 0 && "pgbouncer is not on PATH");

/** An empty database behind PgBouncer with its default settings, which include session mode. */
async function pooled() {
  const { MCPSH_TEST_POSTGRES: admin } = process.env;
  // A schema would not do: PgBouncer resets the search path between clients.
  const database = `test_${crypto.randomUUID().slice(0, 8)}`;
  await sql(admin, `create database ${database}`);
  atEnd(() => sql(admin, `drop database ${database} with (force)`));
  const url = Object.assign(new URL(admin), { pathname: database });
  const free = createServer().listen(0, "127.0.0.1");
  await once(free, "listening");
  const { port } = free.address();
  await once(free.close(), "close");
  const settings = join(newFolder(), "pgbouncer.ini");
  const server = `host=${url.hostname} port=${url.port} user=${url.username} password=${url.password}`;
  writeFileSync(
    settings,
    `[databases]\n${database} = ${server}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\n`,
  );
  // It refuses to run as root.
  const child = spawn("pgbouncer", [...(process.getuid() === 0 ? ["--user", "nobody"] : []), settings]);
  atEnd(() => child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  await until(() => log.includes("process up"));
  return Object.assign(url, { port, search: "" }).href;
}

test("two replicas share sessions, files and cancellations through PgBouncer", { skip }, async () => {
  const { tool, calls } = gated();
  const config = { store: await pooled(), bashOptions: { allowDataPersistence: true }, tools: [tool] };
  const replicas = await Promise.all([serve(config), serve(config)]);
  const url = await roundRobin(replicas.map(({ url }) => url));
  const sessions = await Promise.all(Array.from({ length: 30 }, () => client("legacy", url)));
  const work = async (session) => {
    for (const n of [1, 2, 3]) assert.equal(await session.shell(`x+=${n}; echo $x > /tmp/t; echo ${n} >> log`), "");
    assert.equal(await session.shell("cat /tmp/t"), "123\n");
  };
  await Promise.all(sessions.map(work));
  assert.equal(await sessions[0].shell("wc -l < log"), "90\n");
  const cancellation = new AbortController();
  const running = sessions[0].shell("hold", { signal: cancellation.signal });
  await until(() => calls.length > 0);
  cancellation.abort();
  await assert.rejects(running);
  await until(() => calls[0].signal.aborted);
  assert.deepEqual(
    replicas.flatMap(({ logged }) => logged.filter(({ level }) => level !== "info")),
    [],
  );
});
