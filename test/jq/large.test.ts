// jq at the sizes that the docs promise, through the built package.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createShell } from "mcpsh";

test("50 MB of small records fit the default limits, and a lower limit holds on the worker that they leave", async () => {
  const count = 2_500_000;
  const files = { f: JSON.stringify(Array.from({ length: count }, (_, id) => ({ id, n: 1 }))) };
  assert.ok(files.f.length > 50e6);
  const shell = await createShell({ files, timeoutMs: 120_000 });
  const result = await shell.run("jq length f");
  assert.deepEqual([result.stdout, result.stderr], [`${count}\n`, ""]);
  const grow = `jq -n '"x" * 1e8 | length'`;
  assert.equal((await shell.run(grow)).stdout, "100000000\n");
  const strict = await createShell({ limits: { memorySize: 10_000_000 } });
  assert.match((await strict.run(grow)).stderr, /limits\.memorySize/);
  await Promise.all([shell.close(), strict.close()]);
});

const skip = !existsSync("/proc/self/fd") && "descriptors are counted in /proc";

test("workers that are ended while they load leave no descriptors", { skip }, async () => {
  const shell = await createShell({ files: { f: "1\n".repeat(200_000) } });
  const endless = (seconds) => shell.run(`timeout ${seconds} jq 'def f: f; f' f`);
  // The first also takes the place of any idle worker.
  await endless(0.5);
  const before = readdirSync("/proc/self/fd").length;
  for (let ms = 2; ms < 80; ms += 3) assert.equal((await endless(ms / 1000)).exitCode, 124);
  const leaked = () => readdirSync("/proc/self/fd").length - before;
  for (let tries = 0; leaked() > 0 && tries < 200; tries++) await setTimeout(100);
  assert.ok(leaked() <= 0, `${leaked()} descriptors`);
  await shell.close();
});
