import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { forecast } from "../../src/bash/utilities/jq/arguments.js";
import { isTrivial } from "../../src/bash/utilities/jq/trivial.js";
import { createShell } from "../../src/index.js";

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
    tools: [{ name: "slow", description: "", inputSchema: { type: "object" }, execute }],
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

test("only filters that cannot run long skip the watchdog", () => {
  const skips = (args, stdinLength) => isTrivial(forecast(args), stdinLength, Number);
  const quick = [".id", '.items[] | select(.state == "open") | .id', '"\\(.a) \\(.b)"', "{id, name}", '.a // "none"'];
  const risky = ["def f: f; f", "repeat(1)", "{a: .[], b: .[]}", '"x" * 1e9', "[..]", ".[1e8] = 1", '"\\(range(1e9))"'];
  for (const filter of quick) assert.ok(skips(["-r", filter], 100), filter);
  for (const filter of [...risky, "[.,.]|".repeat(9)]) assert.ok(!skips(["-r", filter], 100), filter);
  assert.ok(!skips(["-f", ".id"], 100) && !skips([".id"], 1e6));
  assert.ok(skips(["--arg", "id", "7", ".[] | select(.id == $id)"], 100));
  assert.ok(!skips(["--arg", "id", "7".repeat(1000), "$id"], 100) && !skips(["--arg", "ENV", "7", "$ENV"], 100));
  assert.ok(!skips(["--argjson", "n", "1e9", ".[$n] = 1"], 100) && !skips(["--arg", "a", "1", "$b"], 100));
  // Each file here is as long as its name says.
  assert.ok(skips([".id", "8000"], 0) && !skips([".id", "8000", "90000"], 0));
});
