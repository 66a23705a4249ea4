import assert from "node:assert/strict";
import { test } from "node:test";
import { isIncomplete } from "../../src/bash/interpreter/parse.js";
import { createShell } from "../../src/index.js";

const setUp = `x=$'a\\xff'; declare -i n=2; a=([3]=p [1]=q); declare -A m=([k]=1 [__proto__]=2); export e=1
f() { cat <<END; }
hello $1
END
export -f f; mkdir d; cd d`;
const report = "declare -p x n a m e; bash -c 'f you'; pwd";

test("variables, functions and the directory survive a trip through JSON", async () => {
  const shell = await createShell();
  await shell.run(setUp);
  const expected = await shell.run(report);
  assert.match(expected.stdout, /hello you\n\/home\/workspace\/d\n$/);
  const restored = shell.session({ state: JSON.parse(JSON.stringify(shell.snapshot())) });
  assert.deepEqual(await restored.run(report), expected);
});

test("options, traps and descriptors belong to one call", async () => {
  const shell = await createShell();
  assert.equal((await shell.run("set -eu; trap 'echo bye' EXIT; exec 2>&1; x=1; exit 3")).stdout, "bye\n");
  assert.equal((await shell.run("echo $? $x $unset; false; echo on; echo hidden >&2")).stdout, "3 1\non\n");
});

test("a function's locals are gone after a timeout inside it", async () => {
  const shell = await createShell({ timeoutMs: 100 });
  assert.equal((await shell.run("x=global; f() { local x=inner; y=kept; sleep 9; }; x=temporary f")).timedOut, true);
  assert.equal((await shell.run("echo $x $y")).stdout, "global kept\n");
});

test("a killed job never runs a command with half of a substitution", async () => {
  const shell = await createShell();
  const { stdout } = await shell.run(`timeout 0.05 bash -c 'touch "f$(echo a; sleep 9)"'; echo $?; ls`);
  assert.equal(stdout, "124\n");
});

test("only unfinished scripts ask for another line", () => {
  const unfinished = [
    "if true; then",
    "echo 'a",
    "echo a |",
    "for i in 1; do\necho",
    "cat <<E\na",
    "echo a \\",
    "echo $(",
  ];
  assert.deepEqual(unfinished.filter(isIncomplete), unfinished);
  assert.deepEqual(["echo a", "fi", "echo a \\\\", "cat <<E\na\nE", "echo )"].filter(isIncomplete), []);
});
