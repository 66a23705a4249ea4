import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { countTokens } from "../../src/interfaces/cost/tokens.js";
import { restoreArguments } from "../../src/interfaces/gateway/exact-arguments.js";
import { until } from "../e2e/harness.js";
import { needsPostgres, newDatabase, sql, storeKinds } from "../storage/stores.js";
import { textOf, upstream } from "../support/shells.js";
import { bearer, roundRobin } from "./clients.js";
import { ana, auth, bo, client, eras, gated, post, serve } from "./harness.js";

const keyed = async (session, key, command, name = "mcpsh/conversation") =>
  textOf(await session.call({ name: "shell", arguments: { command }, _meta: { [name]: key } }));

for (const { kind, options, create } of storeKinds) {
  /** With PostgreSQL, each request goes to another replica than the last. */
  async function deploy(config = {}) {
    const store = await create();
    const replicas = await Promise.all(
      (kind === "postgres" ? [1, 2] : [1]).map(() => serve({ store, auth, ...config })),
    );
    return roundRobin(replicas.map(({ url }) => url));
  }

  describe(kind === "postgres" ? "two replicas on PostgreSQL" : "one process", options, () => {
    for (const era of eras) {
      test(`${era}: a conversation keeps its shell, and no other has it`, async () => {
        const url = await deploy();
        const [first, second] = [await client(era, url, ana), await client(era, url, ana)];
        await first.shell("x=$'1\\xff'; declare -A m=([k]=v); f() { echo f; }; printf 'a\\0b' > /tmp/t; mkdir d; cd d");
        await first.shell("seq 5000");
        for (const _ of [1, 2]) {
          const script = "echo ${#x} ${m[k]} $PWD; f; wc -c < /tmp/t; tail -n 1 ~/.out/1";
          assert.equal(await first.shell(script), "2 v /home/workspace/d\nf\n3\n5000\n");
        }
        await first.shell("unset x; rm /tmp/t; false");
        assert.equal(await first.shell('echo "$? [$x]"; ls /tmp'), "1 []\n");
        assert.equal(await second.shell('echo "[${m[k]}]"; ls . /tmp'), "[]\n.:\n\n/tmp:\n");
      });

      test(`${era}: calls run in the order that they came`, async () => {
        const { tool, calls } = gated();
        const session = await client(era, await deploy({ tools: [tool] }), ana);
        await session.shell("x=");
        const running = [session.shell("hold; x+=0")];
        await until(() => calls.length > 0);
        for (const n of [1, 2, 3, 4]) {
          running.push(session.shell(`x+=${n}`));
          await sleep(100);
        }
        calls[0].finish("");
        await Promise.all(running);
        assert.equal(await session.shell("echo $x"), "01234\n");
      });

      test(`${era}: a cancellation reaches the tool, and progress the client`, async () => {
        const { tool, calls } = gated();
        const report = { name: "report", execute: (_, { onProgress }) => onProgress?.({ progress: 1, total: 2 }) };
        const session = await client(era, await deploy({ tools: [tool, report] }), ana);
        const seen = [];
        await session.shell("x=1; report; sleep 0.05", { onprogress: ({ progress }) => seen.push(progress) });
        assert.deepEqual(seen, [1]);
        const cancellation = new AbortController();
        const running = session.shell("hold; x=2", { signal: cancellation.signal });
        await until(() => calls.length > 0);
        cancellation.abort();
        await assert.rejects(running);
        await until(() => calls[0].signal.aborted);
        assert.equal(await session.shell("echo $x"), "1\n");
      });

      test(`${era}: a person is asked in the middle of a script, and nothing runs twice`, async () => {
        const log = [];
        const url = await deploy({
          mcpServers: { s: upstream({ look: {}, drop: {} }, { log }) },
          policy: { ask: ["*drop"] },
        });
        const answers = ["accept", "decline"];
        const session = await client(era, url, {
          ...ana,
          onElicit: () => ({ action: answers.shift(), content: { approve: true } }),
        });
        const text = await session.shell("mcp_s_look; mcp_s_drop; mcp_s_drop; seq 2000 | tail -c 3000");
        assert.match(text, /^look\ndrop\n.*declined.*2000\n$/s);
        assert.deepEqual(log, ["look", "drop"]);
      });

      test(`${era}: an idle session ends, and says so`, async () => {
        const session = await client(era, await deploy({ gateway: { sessionIdleMs: 500 } }), ana);
        await session.shell("x=1; sleep 0.9");
        assert.equal(await session.shell("echo $x"), "1\n");
        await sleep(1100);
        assert.match(await session.shell("echo $x").catch(String), /session has expired.*Nothing was run/);
      });
    }

    test("a question that its client has given up does not hold up the session", async () => {
      const log = [];
      const url = await deploy({ mcpServers: { s: upstream({ drop: {} }, { log }) }, policy: { ask: ["*drop"] } });
      const session = await client("modern", url, { ...ana, onElicit: () => Promise.reject(new Error("closed")) });
      await session.shell("x=1");
      await assert.rejects(session.shell("mcp_s_drop; x=2"));
      await sleep(1100);
      assert.deepEqual([await session.shell("echo $x", { timeout: 10_000 }), log], ["1\n", []]);
    });

    test("no id, key or handle leads to another caller's session", async () => {
      const url = await deploy();
      const [hers, his, old] = [
        await client("modern", url, ana),
        await client("modern", url, bo),
        await client("legacy", url, ana),
      ];
      await hers.shell("x=secret");
      his.session = hers.session;
      assert.match(await his.shell("echo $x"), /expired or is unknown/);
      await keyed(hers, "k", "x=secret");
      assert.equal(await keyed(his, "k", "echo $x"), "\n");
      assert.equal(await keyed(old, "k", "echo $x", "_aiv_conversation_token"), "secret\n");
      const withId = (who) =>
        post(url, { method: "ping" }, { ...bearer(who.token), "mcp-session-id": old.transport.sessionId });
      assert.deepEqual([(await withId(ana)).status, (await withId(bo)).status], [200, 404]);
      const { sessionId } = old.transport;
      await old.transport.terminateSession();
      assert.equal(
        (await post(url, { method: "ping" }, { ...bearer(ana.token), "mcp-session-id": sessionId })).status,
        404,
      );
    });

    for (const [naming, era, key] of [
      ["key", "modern", "k"],
      ["connection", "legacy"],
    ]) {
      test(`the end users of one token share nothing through one ${naming}`, async () => {
        const session = await client(era, await deploy({ bashOptions: { allowDataPersistence: true } }), ana);
        const as = async (user, command) => {
          const _meta = { _aiv_conversation_token: key, _aiv_external_user_id: user };
          return textOf(await session.call({ name: "shell", arguments: { command }, _meta }));
        };
        await as("one", "x=secret; echo secret | tee /tmp/t > f; seq 5000");
        for (const other of ["two", "two", undefined])
          assert.equal(await as(other, "echo $x; find /tmp ~ -type f"), "\n");
        for (const _ of [1, 2]) assert.equal(await as("one", "echo $x; cat /tmp/t f"), "secret\n".repeat(3));
      });
    }

    test("a handle works only for the end user who got it", async () => {
      const session = await client("modern", await deploy(), ana);
      const as = (user, args) =>
        session.call({ name: "shell", arguments: args, _meta: { _aiv_external_user_id: user } });
      const handle = (await as("one", { command: "x=secret" }))._meta["mcpsh/session"];
      assert.match(textOf(await as("two", { command: "echo $x", session: handle })), /expired or is unknown/);
      assert.equal(textOf(await as("one", { command: "echo $x", session: handle })), "secret\n");
    });

    test("a key whose session has ended says so once, to all the calls that come together", async () => {
      const url = await deploy({ gateway: { sessionIdleMs: 400 } });
      const session = await client("modern", url, ana);
      assert.deepEqual(await Promise.all([1, 2, 3].map(() => keyed(session, "k", "x=1"))), ["", "", ""]);
      await sleep(1000);
      const call = (id) => ({
        jsonrpc: "2.0",
        id,
        method: "tools/call",
        params: { name: "shell", arguments: { command: "echo $x" }, _meta: { "mcpsh/conversation": "k" } },
      });
      const together = await post(url, [call(1), call(2)], bearer(ana.token));
      assert.equal((await together.text()).match(/expired.*Nothing was run. Call again/g).length, 2);
      assert.equal(await keyed(session, "k", "echo $x"), "\n");
    });

    test("sessions are limited, and handles that never came back make way", async () => {
      const url = await deploy({ gateway: { maxSessionsPerCaller: 2, maxSessions: 3 } });
      const session = await client("modern", url, ana);
      await session.shell("x=1");
      await session.shell("x=2");
      const anew = async () => textOf(await session.call({ name: "shell", arguments: { command: "echo ran" } }));
      for (const _ of [1, 2, 3]) assert.match(await anew(), /^ran/);
      await client("legacy", url, ana);
      assert.match(await anew(), /too many sessions \(gateway.maxSessionsPerCaller is 2\). Nothing was run/);
      await client("legacy", url, bo);
      await assert.rejects(client("legacy", url, bo), /gateway.maxSessions is 3/);
      assert.equal(await session.shell("echo $x"), "2\n");
    });

    test("reading a skill changes the session's list, and its client hears of it", async () => {
      const url = await deploy({
        tools: [{ name: "direct", execute: () => "ran" }],
        bashOptions: { toolList: ["direct"], toolExclusionMode: "BlackList" },
        hideToolsWithoutSkill: true,
        skills: [{ slug: "s", instructions: "Do.", options: { allowedToolsNames: ["direct"] } }],
      });
      let changes = 0;
      const session = await client("legacy", url, { ...ana, onListChanged: () => changes++ });
      assert.equal((await session.call({ name: "direct" })).isError, true);
      await until(async () => (await session.shell("read_skill s")) && changes > 0);
      assert.equal((await session.client.listTools()).tools.at(-1).name, "direct");
      assert.equal(textOf(await session.call({ name: "direct" })), "ran");
    });
  });
}

test("the definition with its session argument is short and stable", async () => {
  const names = Array.from({ length: 40 }, (_, n) => `source${n}`);
  const { url } = await serve({
    auth,
    mcpServers: Object.fromEntries(names.map((name) => [name, upstream({ a: {} })])),
  });
  const [hers, his] = [await client("modern", url, ana), await client("modern", url, bo)];
  const definition = async (session) => JSON.stringify((await session.client.listTools()).tools);
  const before = await definition(hers);
  const result = await hers.call({ name: "shell", arguments: { command: "seq 9000", session: "" } });
  assert.ok(result.content[1].text.includes(result._meta["mcpsh/session"]));
  assert.deepEqual([await definition(hers), await definition(his)], [before, before]);
  assert.deepEqual(Object.keys(JSON.parse(before)[0].inputSchema.properties), ["command", "session"]);
  assert.ok(countTokens(before) < 300, `${countTokens(before)} tokens`);
});

for (const maxOutputChars of [1, 30, 100, 200, 4096]) {
  test(`a first answer with its handle, and a refusal, fit a cap of ${maxOutputChars}`, async () => {
    const session = await client("modern", (await serve({ maxOutputChars })).url);
    const answer = async (args) => {
      const { content, _meta } = await session.call({ name: "shell", arguments: args });
      const text = content.map((block) => block.text).join("\n");
      assert.ok(text.length <= maxOutputChars && text.isWellFormed(), text);
      return { text, handle: _meta["mcpsh/session"] };
    };
    const { text, handle } = await answer({ command: "printf '😀%.0s' {1..5000}; false" });
    assert.ok(handle);
    if (maxOutputChars >= 100) assert.match(text, new RegExp(`exit 1.*${handle}`, "s"));
    await answer({ command: ":", session: "unknown" });
  });
}

test("a session whose row is locked holds up no call that arrives with its own", needsPostgres, async (t) => {
  const store = await newDatabase();
  const session = await client("modern", (await serve({ store })).url);
  await keyed(session, "locked", ":");
  const [{ id }] = await sql(store, "select id from mcpsh_sessions");
  const others = ["a", "b", "c"];
  const callOthers = () => Promise.all(others.map((key) => keyed(session, key, "x+=1; echo $x")));
  await callOthers();
  const locker = new pg.Client(store);
  await locker.connect();
  t.after(() => locker.end());
  await locker.query(`begin; select from mcpsh_sessions where id = '${id}' for update`);
  const held = keyed(session, "locked", "echo ran");
  assert.deepEqual(await callOthers(), ["11\n", "11\n", "11\n"]);
  await locker.query("commit");
  assert.equal(await held, "ran\n");
});

test("a 64-bit id in a batch of calls is not rounded", () => {
  const json = '[{"method":"ping"},{"method":"tools/call","params":{"arguments":{"n":1234567890123456789}}}]';
  const batch = JSON.parse(json);
  restoreArguments(batch, json);
  assert.match(String(batch[1].params.arguments.n), /1234567890123456789/);
});

test("gateways without a store know nothing of each other's keys", async () => {
  for (const { url } of [await serve(), await serve()])
    assert.equal(await keyed(await client("modern", url), "same", "echo ran"), "ran\n");
});
