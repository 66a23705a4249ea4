// Each test loses the database's first answer of a call, then its second, and so on through the last.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rememberedSaves } from "../../../src/interfaces/storage/store.js";
import { client, serve } from "../../gateway/harness.js";
import { openShell } from "../../support/shells.js";
import { cuttable, needsPostgres, newDatabase, sql } from "../stores.js";

const bashOptions = { allowDataPersistence: true };
const out = async (session, script) => (await session.run(script)).text;
const lines = (text) => text.split("\n").filter(Boolean).sort();

/** Gives the answers of the calls. */
async function loseEach(proxy, staysDown, call, between = async (_n) => {}) {
  const answers = [];
  for (let n = 1, isLost = true; isLost; n++) {
    proxy.loseAnswer(n, staysDown);
    answers.push(await call(n));
    isLost = proxy.answers >= n;
    proxy.mend();
    await between(n);
  }
  assert.ok(answers.length > 2);
  return answers;
}

for (const staysDown of [false, true]) {
  const fault = staysDown ? "a lost answer and an outage" : "a lost answer";
  for (const [size, more] of [
    ["small", ":"],
    ["large", "seq 300000 > big"],
  ]) {
    test(`after ${fault}, a ${size} save has appended once`, needsPostgres, async () => {
      const store = await newDatabase();
      const proxy = await cuttable(store);
      const [shell, other] = await Promise.all([proxy.url, store].map((store) => openShell({ store, bashOptions })));
      await shell.run(": > log");
      const expected = [];
      const call = async (n) => {
        const answer = await out(shell, `rm -f big; echo own${n} >> log; ${more}`);
        if (!answer.includes("nothing was run")) expected.push(`own${n}`);
        return answer;
      };
      const answers = await loseEach(proxy, staysDown, call, async (n) => {
        // Someone else writes before the retry, so the file itself cannot tell whether the save took effect.
        await other.run(`echo other${n} >> log`);
        expected.push(`other${n}`);
        assert.equal(await out(shell, ":"), "");
      });
      assert.deepEqual(lines(await out(other, "cat log*")), expected.sort());
      assert.equal(/may have saved them/.test(answers.join()), staysDown);
      await shell.close();
      const events = await sql(store, "select count(*)::int from mcpsh_audit group by event->>'run_id'");
      assert.deepEqual(new Set(events.map(({ count }) => count)), new Set([1]));
    });
  }

  test(`after ${fault}, a gateway has saved a session whole or not at all, as it said`, needsPostgres, async () => {
    const proxy = await cuttable(await newDatabase());
    const session = await client("modern", (await serve({ store: proxy.url })).url);
    await session.shell(": > /tmp/t");
    let answer: string;
    const call = async (n) => (answer = await session.shell(`x=${n}; echo ${n} > /tmp/t`));
    await loseEach(proxy, staysDown, call, async (n) => {
      const [variable, file] = (await session.shell("echo $x; echo $(cat /tmp/t)")).split("\n");
      assert.equal(variable, file);
      if (!answer.includes("may have saved")) assert.equal(variable === String(n), answer === "", answer);
    });
  });
}

test("a save that is too long ago to ask about is kept beside the other version", needsPostgres, async () => {
  const store = await newDatabase();
  const proxy = await cuttable(store);
  const [shell, other] = await Promise.all([proxy.url, store].map((store) => openShell({ store, bashOptions })));
  await shell.files.write("log", "");
  proxy.loseAnswer(2, true);
  assert.match(await out(shell, "echo own >> log"), /may have saved/);
  proxy.mend();
  for (let n = 0; n <= rememberedSaves; n++) await other.files.write("other", String(n));
  await other.run("echo other >> log");
  assert.match(await out(shell, "grep -c own log"), /^1\n.*The other version is in/);
});

test("with variables that are too large, none of the call's session is saved", needsPostgres, async () => {
  const session = await client("modern", (await serve({ store: await newDatabase() })).url);
  await session.shell("x=1; echo 1 > /tmp/t");
  assert.match(await session.shell("x=$(yes | head -c 17000000); echo 2 > /tmp/t"), /were not saved.*over 16 MB/);
  assert.equal(await session.shell("echo $x; cat /tmp/t"), "1\n1\n");
});

test("a call takes three round trips, and one more to write a file", needsPostgres, async () => {
  const proxy = await cuttable(await newDatabase());
  const session = await client("modern", (await serve({ store: proxy.url, bashOptions })).url);
  const _meta = { "mcpsh/conversation": "k" };
  /** The least of several, since a new connection or the sweep for idle sessions adds to one. */
  const trips = async (command) => {
    const counts = [];
    for (const _ of [1, 2, 3, 4, 5]) {
      proxy.answers = 0;
      await session.call({ name: "shell", arguments: { command }, _meta });
      counts.push(proxy.answers);
    }
    return Math.min(...counts);
  };
  assert.deepEqual([await trips("echo"), await trips("x+=1"), await trips("echo >> f")], [3, 3, 4]);
});
