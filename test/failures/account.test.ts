import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createShell } from "../../src/index.js";
import { shellOnStore } from "./store-server.js";

const shell = await shellOnStore();
after(() => shell.close());

const idsOf = (writes) => writes.map((write) => write.split("=")[0]).sort();

test("a clean run adds nothing, and neither does a failure in plain sight", async () => {
  assert.equal((await shell.run("get --id 1 2>/dev/null")).text, "doc-1\n");
  assert.equal((await shell.run("get --id bad")).text, "get: rate limit\n[exit 1]");
});

test("calls that a timeout or kill cut off are told of", async () => {
  const { text } = await shell.run("for i in 1 2 3; do timeout 0.05 write --id pay --ms 5000 && break; done");
  assert.match(
    text,
    /Outcome unknown, so check before repeating \(3\): write \{"id":"pay","ms":5000\} x3\.\n.*\n\[exit 124\]$/,
  );
  assert.match((await shell.run("write --id pay --ms 5000 & get --id 1 --ms 20; kill $!")).text, /Outcome unknown/);
});

test("a failure that a redirection hides is told of, with or without a call", async () => {
  for (const call of ["get --id bad", "get --idd 1", "mcp_store_gett"]) {
    const { text, exitCode } = await shell.run(`${call} 2>/dev/null | jq -s length`);
    assert.match(text, /^0\nTool calls finished: .*\n(Failed|Not called): \w+.*\(.+\)\.\n/);
    assert.equal(exitCode, 0);
  }
});

test("one failure among 500 outlasts the cap, named by what tells it apart, and the record has them all", async () => {
  const session = shell.session();
  const script = "for id in {1..249} bad250 {251..500}; do write --id $id --body same; done 2>&1";
  const { text, calls, log } = await shell.run(script, session);
  assert.ok(text.length <= 4096);
  assert.match(
    text,
    /write x499, write \(error\)\.\nFailed: write \{"id":"bad250"\} \(rate limit\)\.\nAll 500 calls are in \S+\n$/,
  );
  assert.deepEqual(calls, log);
  const [, path] = /calls are in (\S+)/.exec(text);
  const failed = await shell.run(`jq -r 'select(.outcome != "ok") | .arguments.id' ${path}; wc -l < ${path}`, session);
  assert.equal(failed.text, "bad250\n500\n");
});

test("a loop stops early only if it just reads", async () => {
  const count = async (script) => (await shell.run(`${script} | head -3`)).log.length;
  assert.ok((await count("for id in {1..200}; do get --id $id; done")) < 10);
  assert.ok((await count("seq 200 | xargs -n1 get --id")) < 10);
  assert.equal(await count("for id in {1..200}; do write --id $id; done"), 200);
  assert.equal(await count("seq 200 | xargs -n1 write --id"), 200);
  assert.equal(await count("t=write; for id in {1..200}; do $t --id $id; done"), 200);
  const late = "save() { write --id $1; }; for id in {1..50}; do get --id $id; ((id < 50)) || save $id; done | head -1";
  assert.deepEqual((await shell.run(late)).writes, ["50="]);
  assert.deepEqual((await shell.run("{ while :; do get --id 1; done; write --id last; } | head -1")).writes, ["last="]);
});

test("a writing loop that bash would end by SIGPIPE ends, and says so", async () => {
  const { text, writes } = await shell.run(
    "for id in {1..200}; do write --id $id >/dev/null; echo $id; done | head -1",
  );
  assert.ok(writes.length < 200);
  assert.match(text, new RegExp(`lost its reader.*\\nTool calls finished: write x${writes.length}\\.`));
});

const bulk = [
  "seq 300 | xargs -P16 -I{} write --id {} --ms 15 | jq -r .id > done",
  "for id in {1..300}; do write --id $id --ms 15; done | jq -r .id > done",
  "id=0; while :; do write --id $((++id)) --ms 15 | jq -r .id >> done; done",
  'for id in {1..300}; do echo "$(write --id $id --ms 15 | jq -r .id)" >> done; done',
  "for id in {1..300}; do write --id $id --ms 15 | jq -r .id >> done & done; wait",
];

test("at the ceiling, calls in flight finish and the pipeline drains", async (t) => {
  const limited = await shellOnStore({ policy: { maxCallsPerRun: 20 } });
  t.after(() => limited.close());
  for (const script of bulk) {
    const session = limited.session();
    const { writes, exitCode, text } = await limited.run(`${script}; echo after`, session);
    const done = (await session.files.readText("done")).trimEnd().split("\n").sort();
    assert.deepEqual([exitCode, writes.length, done], [125, 20, idsOf(writes)], script);
    assert.doesNotMatch(text, /unknown/, script);
  }
});

test("it drains in the same way before the timeout", async (t) => {
  const hurried = await shellOnStore({ timeoutMs: 3000 });
  t.after(() => hurried.close());
  const session = hurried.session();
  const script = "seq 1000 | xargs -P16 -I{} write --id {} --ms 500 | cut -d'\"' -f4 > done";
  const { writes, exitCode, timedOut, text } = await hurried.run(script, session);
  const done = (await session.files.readText("done")).trimEnd().split("\n").sort();
  assert.deepEqual([exitCode, timedOut, done], [124, true, idsOf(writes)]);
  assert.doesNotMatch(text, /unknown/);
});

test("a failure that a retry made good is told apart from one that stands", async (t) => {
  let tries = 0;
  const execute = ({ id }) => {
    if (id === "b" || ++tries === 1) throw new Error("busy");
    return id;
  };
  const flaky = await createShell({
    tools: [{ name: "t", inputSchema: { type: "object", properties: { id: {} } }, execute }],
  });
  t.after(() => flaky.close());
  const { text } = await flaky.run("for id in a b; do t --id $id || t --id $id; done 2>/dev/null");
  assert.match(text, /Failed \(2\): t \{"id":"b"\} x2 .*\nFailed, then succeeded when repeated: t \{"id":"a"\}/);
});
