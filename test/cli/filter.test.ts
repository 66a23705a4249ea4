import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { cli, project } from "../e2e/harness.js";

const { env } = project();
const skip = process.platform === "win32" && "needs sh";

/** Runs a line of the host's shell, for real pipes: those that Node makes are sockets. */
function sh(line, input: string | Buffer = "") {
  const script = `mcpsh() { '${process.execPath}' '${cli}' "$@"; }; ${line}`;
  const { stdout, stderr } = spawnSync("sh", ["-c", script], { env, input, maxBuffer: 2 ** 24, timeout: 60_000 });
  return { bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
}

test("binary input comes out unchanged, through pipes and files", { skip }, () => {
  const input = randomBytes(1_000_000);
  assert.ok(sh("cat | mcpsh -c 'cat | tee f >/dev/null; cat f' | cat", input).bytes.equals(input));
});

test("50 MB reach a slow reader whole", async () => {
  const child = spawn(process.execPath, [cli, "-c", "yes 123456789 | head -c 50000000; exit 3"], { env });
  const exit = once(child, "exit");
  const hash = createHash("md5");
  let chunks = 0;
  for await (const chunk of child.stdout) {
    hash.update(chunk);
    if (chunks++ % 10 === 0) await setTimeout(10);
  }
  assert.equal(hash.digest("hex"), createHash("md5").update("123456789\n".repeat(5_000_000)).digest("hex"));
  assert.deepEqual(await exit, [3, null]);
});

for (const command of [
  "mcpsh -c 'yes; echo on >&2'",
  "mcpsh -c 'while :; do echo y; done'",
  "echo 'yes | head -999999' | mcpsh --no-cap",
]) {
  test(`a closed pipe ends it quietly with 141: ${command}`, { skip }, () => {
    const { stdout, stderr } = sh(`{ ${command}; echo $? >&2; } | head -1`);
    assert.deepEqual([stdout, stderr], ["y\n", "141\n"]);
  });
}

test("stdin is left for the next program unless the script reads it", { skip }, () => {
  assert.equal(sh("printf 'a\\nb\\n' | while read -r x; do mcpsh -c 'echo $1' _ $x; done").stdout, "a\nb\n");
});

test("it answers as input comes, and ends while stdin is open", async () => {
  const child = spawn(process.execPath, [cli, "-c", "read -r a; echo got $a; head -1"], { env });
  const exit = once(child, "exit");
  child.stdin.write("one\n");
  assert.equal(String((await once(child.stdout, "data"))[0]), "got one\n");
  child.stdin.write("two\n");
  assert.deepEqual(await Promise.all([text(child.stdout), exit]), ["two\n", [0, null]]);
});

test("--cap prints a model's view of both streams", { skip }, () => {
  const { stdout, stderr } = sh("seq 9000 | mcpsh --cap -c 'cat; echo oops >&2; exit 3'; echo $? >&2");
  assert.match(stdout, /^1\n2\n.*\[Output cut.*\noops\n\[exit 3\]\n$/s);
  assert.ok(stdout.trimEnd().length <= 4096);
  assert.equal(stderr, "3\n");
});

test("a full disk is an error, not a reader that has gone", {
  skip: process.platform !== "linux" && "needs /dev/full",
}, () => {
  assert.match(sh("mcpsh -c 'echo hi' >/dev/full; echo $? >&2").stderr, /^mcpsh: .*ENOSPC.*\n1\n$/);
});
