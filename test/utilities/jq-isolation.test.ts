import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createShell } from "../../src/index.js";
import { patchedJq } from "../support/jq-machine.js";

test("an endless program stops at the deadline, keeps its output and leaves jq usable", async () => {
  const shell = await createShell({ timeoutMs: 1000 });
  const result = await shell.run("jq -n '1, (def f: f; f)'");
  assert.deepEqual([result.stdout, result.timedOut], ["1\n", true]);
  assert.equal((await shell.run("jq .a <<< '{\"a\":2}'")).stdout, "2\n");
  await shell.close();
});

test("growth past the memory limit names it", async () => {
  const shell = await createShell({ limits: { memorySize: 30_000_000 } });
  const result = await shell.run(`jq -n '"x" | until(false; . + .)'`);
  assert.equal(result.exitCode, 125);
  assert.match(result.stderr, /limits\.memorySize/);
  await shell.close();
});

test("neither the host's variables nor another session's reach $ENV", async () => {
  process.env.MCPSH_HOST_ONLY = "1";
  const shell = await createShell();
  await shell.session().run("export OTHER=1; jq -n env");
  assert.equal((await shell.run("jq -nc '[env.MCPSH_HOST_ONLY, env.OTHER]'")).stdout, "[null,null]\n");
  await shell.close();
});

test("head stops a loop of tool calls through jq", async () => {
  let calls = 0;
  const execute = async () => JSON.stringify({ id: await setTimeout(20, ++calls) });
  const shell = await createShell({
    tools: [
      { name: "slow", description: "", inputSchema: { type: "object" }, annotations: { readOnlyHint: true }, execute },
    ],
  });
  const result = await shell.run("for i in {1..500}; do slow; done | jq .id | head -1");
  assert.equal(result.stdout, "1\n");
  assert.ok(calls < 100, `${calls} calls`);
  await shell.close();
});

test("now does not change when a run is repeated for more input", async () => {
  const shell = await createShell();
  const { stdout } = await shell.run("{ echo 1; sleep 0.05; echo 2; } | jq -n 'now as $start | inputs | $start'");
  const [first, second] = stdout.split("\n");
  assert.match(first, /^\d+/);
  assert.equal(second, first);
  await shell.close();
});

test("the stack holds the deepest path that jq allows", async () => {
  const shell = await createShell();
  const result = await shell.run(
    `jq -n 'reduce range(9999) as $n (1; {a: .}) | delpaths([[range(9999) | "a"]]) | length'`,
  );
  assert.deepEqual([result.stdout, result.stderr], ["1\n", ""]);
  await shell.close();
});

test("whatever keeps jq busy, it pauses so that the host can end it", () => {
  const jq = patchedJq();
  const tree = "reduce range(60) as $n (1; [., .])";
  const endless = [
    "def f: f; f",
    `(${tree}) == (${tree})`,
    '"a" * 99 + "!" | test("^(a|aa)+$")',
    "jn(2e9; 1e9)",
    '"x" * 1e5 | repeat(. + "" | empty)',
    '0 | strftime("%F" * 5000)',
  ];
  for (const filter of endless) {
    let pauses = 0;
    const pause = (long) => (long || ++pauses > 20) && assert.fail("ended");
    assert.throws(() => jq(["-n", filter], "", { pause }), /ended/, filter);
    assert.equal(jq(["-n", "[1] | add"]).stdout, "1\n");
  }
});
