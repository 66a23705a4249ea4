// Jobs through the built product, against a real server.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createShell } from "../../../dist/index.js";
import { cli } from "../../e2e/harness.js";
import { connect, roundRobin, spawnServer } from "../../gateway/clients.js";
import { needsPostgres, newDatabase, newFolder } from "../../storage/stores.js";
import { until } from "../tools.js";

const cleanUps: (() => unknown)[] = [];
after(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

function project(more = {}) {
  const folder = newFolder();
  const config = {
    mcpServers: {
      work: { command: process.execPath, args: [fileURLToPath(new URL("server.mjs", import.meta.url)), folder] },
    },
    timeoutMs: 3000,
    jobTimeoutMs: 600_000,
    policy: { maxCallsPerRun: 6000, ask: ["mcp_work_guarded"] },
    ...more,
  };
  const [path, logPath] = [join(folder, "config.json"), join(folder, "log")];
  writeFileSync(path, JSON.stringify(config));
  const log = (start: string) =>
    (existsSync(logPath) ? readFileSync(logPath, "utf8") : "").split("\n").filter((line) => line.startsWith(start));
  const env = {
    ...process.env,
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    XDG_DATA_HOME: folder,
    XDG_STATE_HOME: folder,
    XDG_CACHE_HOME: folder,
  };
  return { config, path, env, log, release: (id: string) => writeFileSync(join(folder, `go-${id}`), "") };
}

const approving = () => ({ action: "accept", content: { approve: true, colour: "red" } });
const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

async function replica({ path, env }) {
  const { url, child } = await spawnServer([cli, "serve", "--http", "0", "--config", path], env);
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals = "SIGTERM") => child.kill(signal) && exited;
  cleanUps.push(stop);
  return { url, stop };
}

async function clientOf(era: string, url: string, headers = {}) {
  const client = await connect(era, url, { onElicit: approving, headers });
  cleanUps.push(() => client.client.close());
  return client;
}

/** A slow machine may not have started the server within a call. */
async function ready(shell) {
  await until(async () => /^0$/m.test(await shell("mcp_work_write --id warm >/dev/null; echo $?")));
  await collect(shell);
}

async function collect(shell, script = "wait") {
  let text = "";
  for (let last = "still running"; /still running/.test(last); text += last) last = await shell(script);
  return text;
}

const ways = {
  async library({ config }) {
    const shell = await createShell({ ...config, onApproval: () => true, onQuestion: approving });
    cleanUps.push(() => shell.close());
    return async (command) => textOf(await shell.call("shell", { command }));
  },
  ...Object.fromEntries(
    [undefined, { mode: { pin: "2026-07-28" } }].map((versionNegotiation) => [
      `stdio, ${versionNegotiation ? "modern" : "legacy"}`,
      async ({ path, env }) => {
        const client = new Client(
          { name: "test", version: "1" },
          { capabilities: { elicitation: {} }, versionNegotiation },
        );
        client.setRequestHandler("elicitation/create", approving);
        await client.connect(
          new StdioClientTransport({
            command: process.execPath,
            args: [cli, "serve", "--config", path],
            env,
            stderr: "ignore",
          }),
        );
        cleanUps.push(() => client.close());
        return async (command) => textOf(await client.callTool({ name: "shell", arguments: { command } }));
      },
    ]),
  ),
  ...Object.fromEntries(
    ["legacy", "modern"].map((era) => [
      `two replicas, ${era}`,
      async (made) => {
        const urls = (await Promise.all([replica(made), replica(made)])).map(({ url }) => url);
        for (const url of urls) await ready((await clientOf(era, url)).shell);
        return (await clientOf(era, await roundRobin(urls))).shell;
      },
    ]),
  ),
};

describe("jobs", { concurrency: 2 }, () => {
  for (const [way, open] of Object.entries(ways)) {
    const isShared = way.includes("replicas");
    test(way, isShared ? needsPostgres : {}, async () => {
      const made = project(isShared ? { store: await newDatabase() } : {});
      const { log, release } = made;
      const shell = await open(made);
      await ready(shell);

      assert.match(await shell('x=$(mcp_work_slow --id a); echo "$x" | tee /tmp/a'), /job 1 .* still running/);
      for (const _ of [1, 2]) assert.match(await shell("jobs"), /Running.*mcp_work_slow: 1\/2 halfway/);
      release("a");
      assert.match(await collect(shell), /result a\n/);
      for (const _ of [1, 2]) assert.equal(await shell('echo "$x"; cat /tmp/a'), "result a\nresult a\n");
      assert.deepEqual(log("slow a"), ["slow a"]);

      // Twice, so that each replica has a job that the other must reach.
      for (const id of ["b", "c"]) {
        await shell(`nohup mcp_work_slow --id ${id} >/dev/null 2>&1 &`);
        await until(() => log(`slow ${id}`).length > 0);
        assert.match(await shell("kill %1"), /status 143.*Outcome unknown/s);
        await until(() => log(`cancelled ${id}`).length > 0);
        await shell("wait");
      }

      await shell("nohup bash -c 'mcp_work_slow --id d; mcp_work_guarded --id approved' &");
      release("d");
      assert.match(await collect(shell), /approved\n/);
      assert.equal(log("write approved").length, 1);

      // Twice, so that a server's own question also crosses from one replica to the other.
      for (const id of ["q1", "q2"]) {
        await shell(`nohup bash -c 'mcp_work_slow --id ${id}; mcp_work_ask --id ${id}' &`);
        release(id);
        assert.match(await collect(shell), /chose red\n/);
        assert.equal(log(`ask ${id}`).length, 1);
      }

      if (way.includes("modern")) return;
      const first = await shell(
        "for i in $(seq 5000); do mcp_work_write --id n$i; ((i == 2500)) && sleep 3; done > done.txt; wc -l < done.txt",
      );
      assert.match(first, /still running/);
      assert.match(
        await collect(shell),
        /5000\nmcpsh: job 1 .* status 0\.\nTool calls finished: mcp_work_write x5000\./,
      );
      assert.deepEqual(
        log("write n"),
        Array.from({ length: 5000 }, (_, index) => `write n${index + 1}`),
      );
      for (const _ of [1, 2]) assert.equal(await shell("tail -n 1 done.txt"), "n5000\n");
    });
  }

  for (const [signal, told] of [
    ["SIGKILL", /was lost/],
    ["SIGTERM", /mcpsh was shut down/],
  ] as const) {
    test(`after ${signal} of a replica, the session is told what became of its job`, needsPostgres, async () => {
      const made = project({ store: await newDatabase(), bashOptions: { allowDataPersistence: true } });
      const [first, second] = await Promise.all([replica(made), replica(made)]);
      const [here, there] = [await clientOf("modern", first.url), await clientOf("modern", second.url)];
      await ready(here.shell);
      there.session = here.session;
      await here.shell("mcp_work_write --id one | tee kept > /tmp/kept; mcp_work_slow --id e");
      await first.stop(signal);
      let text = "did not answer";
      while (text.includes("did not answer")) text = await there.shell("cat kept /tmp/kept");
      assert.match(text, told);
      assert.match(text, /^one\none\n.*finished: mcp_work_write\.\nOutcome unknown.*mcp_work_slow \{"id":"e"\}/s);
    });
  }

  for (const dying of ["host", "forwarder"]) {
    test(
      `when the ${dying} of a forwarded call dies, nothing runs twice and the session goes on`,
      needsPostgres,
      async () => {
        const made = project({ store: await newDatabase(), timeoutMs: 30_000 });
        const [host, forwarder] = await Promise.all([replica(made), replica(made)]);
        const [here, there] = [await clientOf("modern", host.url), await clientOf("modern", forwarder.url)];
        await ready(here.shell);
        there.session = here.session;
        await here.shell("x=kept; nohup mcp_work_slow --id job &");
        const forwarded = there.shell("mcp_work_slow --id call; mcp_work_write --id after").catch(() => "no answer");
        await until(() => made.log("slow call").length > 0);
        await (dying === "host" ? host : forwarder).stop("SIGKILL");
        if (dying === "host") {
          assert.match(await forwarded, /did not answer, so this call may have run in part/);
          assert.match(await there.shell("echo $x"), /^kept\n.*job 1 .* was lost/);
        } else {
          assert.equal(await forwarded, "no answer");
          await until(() => made.log("cancelled call").length > 0);
          made.release("job");
          assert.match(await collect(here.shell, "echo $x; wait"), /^kept\n.*result job\n/s);
        }
        assert.deepEqual([made.log("slow call").length, made.log("write after")], [1, []]);
      },
    );
  }

  test("a forwarded call keeps a 64-bit id, and a host that is stopping lets it finish", needsPostgres, async () => {
    const bashOptions = { toolList: ["mcp_work_write"], toolExclusionMode: "BlackList" };
    const made = project({ store: await newDatabase(), timeoutMs: 30_000, bashOptions });
    const [host, forwarder] = await Promise.all([replica(made), replica(made)]);
    const [here, there] = [await clientOf("modern", host.url), await clientOf("modern", forwarder.url)];
    const _meta = { "mcpsh/conversation": "key" };
    const shell = async ({ call }, command) => textOf(await call({ name: "shell", arguments: { command }, _meta }));
    await shell(here, "nohup mcp_work_slow --id job &");

    const params = { name: "mcp_work_write", arguments: { id: "ID" }, _meta };
    const answer = await fetch(forwarder.url, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }).replace('"ID"', "9007199254740993"),
    });
    await answer.text();
    assert.deepEqual(made.log("long"), ['long "id":9007199254740993']);

    const forwarded = shell(there, "mcp_work_slow --id call");
    await until(() => made.log("slow call").length > 0);
    const stopped = host.stop();
    await until(async () => !(await fetch(new URL("/readyz", host.url)).catch(() => ({}))).ok);
    await sleep(200);
    made.release("call");
    assert.equal(await forwarded, "result call\n");
    await stopped;
  });

  for (const kind of ["memory", "postgres"]) {
    test(
      `a job keeps its session from expiring, and ends with it (${kind})`,
      kind === "memory" ? {} : needsPostgres,
      async () => {
        const made = project({
          gateway: { sessionIdleMs: 2000 },
          ...(kind === "postgres" && { store: await newDatabase() }),
        });
        const replicas = await Promise.all((kind === "memory" ? [1] : [1, 2]).map(() => replica(made)));
        const { shell, transport } = await clientOf("legacy", replicas[0].url);
        await ready(shell);
        await shell("nohup mcp_work_slow --id f &");
        await sleep(4000);
        assert.match(await shell("jobs"), /Running/);
        await fetch(replicas.at(-1).url, { method: "DELETE", headers: { "mcp-session-id": transport.sessionId } });
        await until(() => made.log("cancelled f").length > 0);
      },
    );
  }

  test("mcpsh -c waits for its jobs, and --timeout limits it", async () => {
    const { path, env, log, release } = project();
    const run = (...args: string[]) =>
      new Promise((resolve) =>
        execFile(process.execPath, [cli, "--config", path, ...args], { env }, (error, stdout, stderr) =>
          resolve([error?.code ?? 0, stdout, stderr]),
        ),
      );
    const running = run("-c", "nohup mcp_work_slow --id g & mcp_work_slow --id g; exit 3");
    await until(() => log("slow g").length === 2);
    await sleep(3000);
    release("g");
    assert.deepEqual(await running, [3, "result g\nresult g\n", ""]);
    const [status, , stderr] = await run("--timeout", "1", "-c", "mcp_work_slow --id never");
    assert.equal(status, 124);
    assert.match(stderr, /timed out after 1 s\.\n/);
  });
});
