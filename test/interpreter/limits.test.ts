import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";

const limits = {
  valueSize: 1e6,
  memorySize: 8e6,
  storageSize: 2e6,
  outputSize: 1e6,
  words: 1e4,
  jobs: 50,
  scriptSize: 1e5,
};

const runaways: [script: string, limit: string][] = [
  ["s=x; while :; do s=$s$s; done", "valueSize"],
  ["s=$(yes)", "valueSize"],
  ["yes > file", "valueSize"],
  ["yes | tr -d '\\n' | read line", "valueSize"],
  ["while :; do head -c 900000 /dev/zero > f$((i++)); done", "storageSize"],
  ["printf -v s %900000s ''; while :; do a+=(\"$s\"); done", "memorySize"],
  ["yes", "outputSize"],
  ["echo {1..100}{1..100}{1..100}", "words"],
  ['set -- a; while :; do set -- "$@" "$@"; done', "words"],
  ["f() { f; }; f", "depth"],
  ["f() { echo $(f); }; f", "depth"],
  ['x=\'eval "$x"\'; eval "$x"', "depth"],
  ["f() { f | f & }; f; sleep 9", "jobs"],
  ["while :; do sleep 9 & done", "jobs"],
  ['eval "$(yes : | head -n 60000)"', "scriptSize"],
];

for (const [script, limit] of runaways) {
  test(`${script} ends the run at ${limit}`, async () => {
    const shell = await createShell({ limits });
    const result = await shell.run(`kept=1; echo before; ${script}; echo after >&2`);
    assert.equal(result.exitCode, 125);
    assert.match(result.text, new RegExp(`^before\n.*limits\\.${limit} is`, "s"));
    assert.doesNotMatch(result.stderr, /^after$/m);
    assert.equal((await shell.run("echo $kept")).stdout, "1\n");
  });
}

for (const script of [
  "while :; do :; done",
  "for ((;;)); do ((i++)); done",
  "(while :; do :; done) & wait",
  "sleep 9 | cat",
]) {
  test(`${script} ends at the deadline while the host keeps running`, async () => {
    const shell = await createShell({ timeoutMs: 150 });
    let hostRan = false;
    setImmediate(() => {
      hostRan = true;
    });
    const { stdout, exitCode, timedOut } = await shell.run(`echo before; ${script}`);
    assert.deepEqual(
      { stdout, exitCode, timedOut, hostRan },
      { stdout: "before\n", exitCode: 124, timedOut: true, hostRan: true },
    );
  });
}

const doubling = 'x0=0; for i in {1..15}; do declare x$i="x$((i-1))+x$((i-1))"; done';
for (const script of [
  'a=(0) x0=a; for i in {1..20}; do declare x$i="a[\\${!x$((i-1))}+\\${!x$((i-1))}]"; done; echo ${!x20}',
  `${doubling}; ((${"x15+".repeat(50)}0))`,
  `x=$(printf '1+%.0s' {1..400})1; echo ${"$((x)) ".repeat(5000)}`,
]) {
  test(`one command cannot evaluate variables for long: ${script.slice(0, 60)}`, async () => {
    const shell = await createShell();
    assert.match((await shell.run(script)).stderr, /too many to evaluate in one command/);
  });
}

test("an expression has a ceiling on its operators, which a plain sum does not count against", async () => {
  const shell = await createShell();
  const repeated = (term: string): string => `a=2; x=$(yes ${term} | head -400000 | paste -sd+); echo $((x))`;
  assert.equal((await shell.run(repeated("2"))).text, "800000\n");
  assert.match((await shell.run(repeated("a"))).stderr, /over 200000 operators/);
});

test("the bound on evaluating variables starts again with each command", async () => {
  const shell = await createShell();
  const script = `${doubling}; x0=1; for ((i = 0; i < 20; i++)); do ((sum += x15)); done; echo $sum`;
  assert.equal((await shell.run(script)).text, "655360\n");
  assert.equal((await shell.run("declare -ia a=({1..200000}+1); echo ${a[-1]}")).text, "200001\n");
});

test("memory that a subshell or function used is given back", async () => {
  const shell = await createShell({ limits });
  const script =
    "f() { local s; printf -v s %900000s ''; }; for i in {1..30}; do f; (printf -v t %900000s ''); done; echo ok";
  assert.equal((await shell.run(script)).text, "ok\n");
});
