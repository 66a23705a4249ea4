import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { newFolder } from "../storage/stores.js";
import { hanging, openShell, textOf, upstream } from "../support/shells.js";
import { fakeClock, jobTools, until } from "./tools.js";

async function open(t, options = {}) {
  const { tools, calls, log } = jobTools();
  const shell = await openShell({ jobTimeoutMs: 600_000, tools, ...options });
  await shell.run("sleep 0; type slow");
  const clock = fakeClock(t);
  const called = (count = 1) => until(() => calls.length >= count);
  /** Runs a script up to its deadline, which comes during its call of `slow`. */
  const outlast = (script: string, count = calls.length) =>
    clock.atDeadline(shell.run(script), () => calls.length > count);
  const hasEnded = () => until(() => shell.snapshot().jobs.every(({ status }) => status !== undefined));
  t.after(() => shell.close());
  return { shell, calls, log, called, outlast, hasEnded, ...clock };
}

test("a script that waits on a tool at the deadline goes on, and wait gives the rest", async (t) => {
  const { shell, calls, atDeadline } = await open(t);
  const command = 'echo before; x=$(slow); echo "got $x"; (exit 3)';
  const first = await atDeadline(shell.call("shell", { command }), () => calls.length > 0);
  assert.equal(first.isError, undefined);
  assert.match(
    textOf(first),
    /^before\nmcpsh: job 1 \(echo before; .*\) is still running\. .*slow.* Do not repeat.*wait %1\n$/,
  );
  calls[0].progress({ progress: 3, total: 10, message: "building" });
  assert.match((await shell.run("jobs")).text, /^\[1\]\+ +Running +echo before.*waiting on slow: 3\/10 building\n$/);
  const cut = await atDeadline(shell.run("wait %1; write --id early"));
  assert.deepEqual([cut.exitCode, cut.stillRunning, cut.timedOut, cut.calls], [148, true, false, []]);
  assert.match(cut.text, /commands after that were not run\.\nmcpsh: job 1 .* still running/);
  const progress = [];
  const waiting = shell.run('wait %1; echo "$? $x"', { onProgress: (step) => progress.push(step) });
  await until(() => calls[0].progress({ progress: 4 }) ?? progress.length > 0);
  calls[0].finish("built");
  const last = await waiting;
  assert.equal(last.stdout, "got built\n3 built\n");
  assert.deepEqual(last.calls, [{ tool: "slow", arguments: {}, outcome: "ok" }]);
  assert.equal((await shell.run("wait; jobs; wait %1")).stdout, "");
  assert.equal(calls.length, 1);
});

test("the session goes on with a copy, and takes back what later calls left alone", async (t) => {
  const { shell, calls, outlast } = await open(t);
  await outlast(
    "a=1 b=1 c=1; l=(x); f() { local a=local; slow; }; f; a=2 b=2; unset c; l+=(y); g() { echo g; }; cd /tmp",
  );
  assert.equal((await shell.run("echo $a $b $c ${l[@]}; b=mine")).text, "1 1 1 x\n");
  calls[0].finish("");
  const { stdout, text } = await shell.run('wait >/dev/null; echo $a $b "[$c]" ${l[@]} $(g) $PWD');
  assert.equal(stdout, "2 mine [] x y g /tmp\n");
  assert.match(text, /A later call also set b, and that stands/);
});

test("of two jobs that assign one variable, the later wins", async (t) => {
  const { shell, calls, outlast } = await open(t);
  for (const _ of [1, 2]) await outlast("r=$(slow)");
  calls[0].finish("first");
  assert.equal((await shell.run("wait %1; echo $r")).stdout, "first\n");
  calls[1].finish("second");
  assert.equal((await shell.run("wait; echo $r")).stdout, "second\n");
});

for (const script of ["while :; do :; done", "sleep 100", "write --id 1; while :; do :; done"]) {
  test(`still stopped: ${script}`, async (t) => {
    const { shell, log, atDeadline } = await open(t);
    const { exitCode, text } = await atDeadline(shell.run(script), () => log.length > 0 || !script.includes("write"));
    assert.equal(exitCode, 124);
    assert.match(text, /timed out after 60 s\. Only a script that waits on tools/);
    assert.equal((await shell.run("jobs")).text, "");
  });
}

test("a loop of quick writes, a poll loop and plain & jobs go on", async (t) => {
  const { shell, calls, log, pass, atDeadline, outlast } = await open(t, { policy: { maxCallsPerRun: 1e6 } });
  const loop = shell.run("until [ -f stop ]; do write --id $((++n)) >/dev/null; done; echo $n");
  assert.ok((await atDeadline(loop, () => log.length > 0)).stillRunning);
  assert.equal((await shell.run("touch stop; wait")).stdout, `${log.length}\n`);
  const poll = shell.run("write --id poll; until [ -f go ]; do sleep 100; done; echo went");
  assert.ok((await atDeadline(poll, () => log.includes("poll"))).stillRunning);
  const { stdout: pid } = await outlast("slow > out & echo $!");
  calls[0].finish("late");
  assert.equal((await shell.run(`wait ${pid.trim()}; cat out; touch go`)).stdout, "late\n");
  await pass(100);
  assert.equal((await shell.run("wait")).stdout, "went\n");
});

test("a job that goes on to compute is stopped, and one that waits is stopped at jobTimeoutMs", async (t) => {
  const { shell, calls, pass, outlast } = await open(t);
  await outlast("slow; while :; do :; done");
  calls[0].finish("");
  await pass(65);
  assert.match((await shell.run("wait")).text, /status 124\.\ntimed out after 60 s of computing/);
  await outlast("slow");
  await pass(541);
  assert.match((await shell.run("wait")).text, /timed out after 600 s \(jobTimeoutMs\).*Outcome unknown.*slow/s);
  assert.ok(calls[1].signal.aborted);
});

for (const start of [
  "nohup slow > f 2>&1 &",
  "slow > f & disown;",
  "(nohup slow > f &);",
  "p=$(nohup slow > f 2>&1 & echo $!);",
]) {
  test(`returns at once: ${start}`, async (t) => {
    const { shell, calls, called } = await open(t);
    const { text, exitCode } = await shell.run(`${start} echo started`);
    assert.match(text, /^started\nmcpsh: job 1 .* is still running/);
    assert.equal(exitCode, 0);
    await called();
    calls[0].finish("result");
    assert.equal((await shell.run("wait $! && cat f")).stdout, "result\n");
  });
}

test("a job may sleep, but that does not excuse computing beside it", async (t) => {
  const { shell, pass } = await open(t, { timeoutMs: 5000 });
  await shell.run("nohup sleep 100 & nohup bash -c 'while :; do :; done & sleep 100' &");
  for (let second = 0; second < 7; second++) {
    for (let turn = 0; turn < 30; turn++) await setImmediate();
    await pass(1);
  }
  assert.match((await shell.run("wait %2; jobs")).text, /Running +nohup sleep 100\n.*5 s of computing/s);
});

test("jobs of one call have their own output, account and end", async (t) => {
  const { shell, calls, called } = await open(t);
  await shell.run("nohup slow & a=$!; nohup bash -c 'slow; write --id bad 2>/dev/null' & b=$!");
  await called(2);
  assert.equal((await shell.run("true & wait; sleep 9 & kill $(jobs -p); jobs | grep -c slow")).text, "2\n");
  const killed = await shell.run("kill $a");
  assert.match(killed.text, /job 1 \(nohup slow\) has ended with status 143\.\n.*Outcome unknown.*: slow \{\}/s);
  const spared = calls.filter(({ signal }) => !signal.aborted);
  assert.equal(spared.length, 1);
  spared[0].finish("two");
  const { stdout, exitCode, text } = await shell.run("wait $b");
  assert.deepEqual([stdout, exitCode], ["two\n", 1]);
  assert.match(text, /Failed: write \{"id":"bad"\}/);
  assert.doesNotMatch(text, /unknown/);
});

test("a script that is stopped leaves its nohup job running", async (t) => {
  const { shell, calls, outlast } = await open(t);
  assert.match((await outlast("nohup slow & while :; do :; done")).text, /timed out.*job 1 .* still running/s);
  calls[0].finish("done");
  const { stdout, exitCode } = await shell.run("wait");
  assert.deepEqual([stdout, exitCode], ["done\n", 0]);
});

for (const script of ["slow; wait; echo after", "nohup slow & wait; echo after", "slow; wait %1 2>f; echo after"]) {
  test(`a script with a wait of its own goes on: ${script}`, async (t) => {
    const { shell, calls, outlast } = await open(t);
    assert.ok((await outlast(script)).stillRunning);
    calls[0].finish("done");
    const { stdout, exitCode } = await shell.run("wait");
    assert.deepEqual([stdout, exitCode], ["done\nafter\n", 0]);
  });
}

test("a job that a job starts is told of too", async (t) => {
  const { shell, calls, outlast } = await open(t);
  await outlast("slow; nohup slow &");
  calls[0].finish("");
  assert.match((await shell.run("wait")).text, /job 1 .* has ended.*\nmcpsh: job 2 \(nohup slow\) is still running/);
});

test("in a job too, a failed read never feeds a write", async (t) => {
  const { shell, calls, called, log } = await open(t);
  await shell.run(`nohup bash -c 'slow; write --id "$(write --id bad)"' &`);
  await called();
  calls[0].finish("");
  assert.match((await shell.run("wait")).text, /its input comes from a call that failed/);
  assert.deepEqual(log, ["bad"]);
});

for (const [script, next] of [
  ["slow; x=$(write --id bad)", 'wait; write --id "$x"'],
  ["x=$(write --id bad); slow", 'wait; echo "$x" | write --id-file -'],
  ["slow; write --id bad > f", "wait %1; write --id-file f"],
  ["slow >/dev/null; write --id bad", "wait %1 | write --id-file -"],
  ["slow; write --id bad > f", 'write --id "$(cat f)"'],
]) {
  test(`a job's failure that no answer has told of feeds no write: ${script}, then ${next}`, async (t) => {
    const { shell, calls, log, outlast, hasEnded } = await open(t);
    await outlast(script);
    calls[0].finish("");
    await hasEnded();
    const copy = shell.session({ state: JSON.parse(JSON.stringify(shell.snapshot())) });
    for (const session of [shell, copy])
      assert.match((await session.run(`${next}; write --id other`)).text, /its input comes from a call that failed/);
    assert.deepEqual(log, ["bad", "other", "other"]);
  });
}

test("the next answer of any kind tells of an end, once", async (t) => {
  const { shell, calls, called, hasEnded } = await open(t, { bashOptions: { toolList: ["slow"] } });
  await shell.run("nohup slow &");
  await called();
  calls[0].finish("ready");
  await hasEnded();
  assert.match(
    textOf(await shell.call("write", { id: "1" })),
    /job 1 .* has ended with status 0\. For its output, run: wait %1/,
  );
  assert.equal((await shell.run("echo hi")).text, "hi\n");
  assert.equal((await shell.run("wait")).stdout, "ready\n");
});

test("a wait that is cancelled or cut off neither kills the job nor loses its output", async (t) => {
  const { shell, calls, called, atDeadline } = await open(t);
  await shell.run("nohup bash -c 'slow; slow; slow' &");
  await called();
  calls[0].finish("one");
  await called(2);
  const cancellation = new AbortController();
  const cancelled = shell.run("wait", { signal: cancellation.signal, onProgress: () => cancellation.abort() });
  await until(() => calls[1].progress({ progress: 1 }) ?? cancellation.signal.aborted);
  assert.equal((await cancelled).exitCode, 130);
  assert.equal((await atDeadline(shell.run("x=$(wait)"))).stdout, "");
  assert.equal((await atDeadline(shell.run("wait"))).stdout, "one\n");
  calls[1].finish("two");
  await called(3);
  calls[2].finish("three");
  assert.equal((await shell.run("wait")).stdout, "two\nthree\n");
});

test("long output and attachments survive a snapshot, and the answer keeps its cap", async (t) => {
  const { shell, calls, called, hasEnded } = await open(t, { maxOutputChars: 500 });
  await shell.run("nohup bash -c 'slow >/dev/null; seq 20000' &");
  await called();
  calls[0].finish({ content: [{ type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" }] });
  await hasEnded();
  const state = JSON.parse(JSON.stringify(shell.snapshot()));
  // Twice, since a session must not change the snapshot that it came from.
  for (const _ of [1, 2]) {
    const { text, stdout, attachments } = await shell.session({ state }).run("wait");
    assert.ok(text.length <= 500 && text.includes("has ended"), text);
    assert.equal(stdout.split("\n").length, 20_001);
    assert.equal(attachments[0]?.data, "iVBORw0KGgo=");
  }
});

test("a snapshot keeps a job's failed variable, though a later call replaces it in the session", async (t) => {
  const { shell, calls, outlast, hasEnded } = await open(t);
  await outlast("slow; x=$(write --id bad)a");
  await shell.run("x=mine");
  calls[0].finish("");
  await hasEnded();
  const state = shell.snapshot();
  const taken = JSON.stringify(state);
  await shell.run(":");
  assert.equal(JSON.stringify(state), taken);
});

test("with a store, a job's files are saved while it runs and when it ends", async (t) => {
  const stored = { store: newFolder(), bashOptions: { allowDataPersistence: true } };
  const { shell, calls, called, pass, hasEnded } = await open(t, stored);
  const other = await openShell(stored);
  await shell.run("nohup bash -c 'slow > first; slow > second' &");
  await called();
  calls[0].finish("one");
  await called(2);
  await until(async () => (await pass(1)) ?? (await other.run("cat first")).stdout === "one\n");
  calls[1].finish("two");
  await hasEnded();
  assert.equal(await other.files.readText("second"), "two\n");
});

test("unread output is bounded", async (t) => {
  const { shell, calls, called, hasEnded } = await open(t, { limits: { outputSize: 100_000 } });
  await shell.run("nohup bash -c 'slow; yes' &");
  await called();
  calls[0].finish("");
  await hasEnded();
  assert.match((await shell.run("true")).text, /status 125.*\nthe output grew too large/);
});

test("a snapshot's running job is lost, with its unknown calls", async (t) => {
  const { shell, outlast } = await open(t);
  await outlast("write --id 1; slow");
  const { text, exitCode } = await shell.session({ state: shell.snapshot() }).run("wait; s=$?; write --id 2; exit $s");
  assert.match(text, /write: its input comes from .* job 1 \(lost\)/);
  assert.match(text, /job 1 .* was lost.*\nTool calls finished: write\.\nOutcome unknown.*slow/);
  assert.equal(exitCode, 137);
});

test("an approval waits for the next call, and outlasts one that is cancelled", async (t) => {
  const { shell, calls, called, log } = await open(t, { policy: { ask: ["write"] } });
  await shell.run("nohup bash -c 'slow; write --id 7' &", { onApproval: () => assert.fail("that call is over") });
  await called();
  calls[0].finish("");
  await until(async () => /is waiting for the user's approval/.test((await shell.run("true")).text));
  assert.ok((await shell.run("wait")).stillRunning);
  const cancellation = new AbortController();
  await shell.run("wait", { signal: cancellation.signal, onApproval: () => new Promise(() => cancellation.abort()) });
  assert.deepEqual(log, []);
  assert.match((await shell.run("wait", { onApproval: () => true })).stdout, /wrote 7/);
});

test("a session has at most 16 jobs, which end with it", async (t) => {
  const { shell, calls, called } = await open(t, { maxOutputChars: 1000 });
  const session = shell.session();
  const { text } = await session.run("for i in {1..17}; do nohup slow >/dev/null 2>&1 & done");
  assert.match(text, /nohup was refused: a session may run 16 jobs at once.*%16 Running/s);
  assert.ok(text.length <= 1000);
  await called(16);
  await session.close();
  assert.ok(calls.every(({ signal }) => signal.aborted));
});

test("a job cannot pile up ended jobs that no answer has reported", async (t) => {
  const { shell, calls, outlast, hasEnded } = await open(t);
  await outlast("slow; for i in {1..300}; do nohup write --id $i & wait $!; done");
  calls[0].finish("");
  await hasEnded();
  assert.ok(shell.snapshot().jobs.length < 120);
  await shell.run(":");
  assert.match((await shell.run("cat .out/*")).stdout, /nohup was refused: 100 jobs have ended since/);
  assert.doesNotMatch((await shell.run("nohup slow &")).text, /refused/);
});

test("a caller has at most 100 jobs, over all sessions", async (t) => {
  const { shell } = await open(t);
  const start = (subject) => shell.session({ caller: { subject } }).run("for i in {1..10}; do nohup sleep 99 & done");
  for (let session = 0; session < 10; session++) assert.doesNotMatch((await start("ana")).text, /refused/);
  assert.match((await start("ana")).text, /a caller may run 100 jobs at once/);
  assert.doesNotMatch((await start("bo")).text, /refused/);
});

test("the audit trail has the job's calls and one run, and closing says what was cut off", async (t) => {
  const events = [];
  const { shell, outlast } = await open(t, { onAudit: (event) => events.push(event) });
  events.length = 0;
  await outlast("write --id 1; slow");
  await shell.close();
  await until(() => events.length === 3);
  assert.deepEqual(
    events.map(({ tool, outcome }) => `${tool} ${outcome}`),
    ["write ok", "slow unknown", "shell cancelled"],
  );
  assert.equal(new Set(events.map(({ run_id }) => run_id)).size, 1);
  assert.deepEqual(shell.warnings, ["job 1 was cut off. Tool calls finished: 1. Outcome unknown: slow."]);
});

test("without jobTimeoutMs nothing outlives its call, and the answer says so", async (t) => {
  const { shell, calls, outlast } = await open(t, { jobTimeoutMs: undefined });
  const { text, exitCode } = await outlast("nohup slow >f 2>&1 &");
  assert.match(text, /nohup had no effect.*\nmcpsh: timed out after 60 s\..*jobTimeoutMs/);
  assert.deepEqual([exitCode, calls[0].signal.aborted], [124, true]);
  assert.match((await shell.run("true & disown")).text, /disown had no effect/);
});

test("a source's own longer timeoutMs allows jobs for its calls alone, and holds for direct functions", async (t) => {
  const held: (() => void)[] = [];
  const signals = [];
  const { shell, atDeadline } = await open(t, {
    jobTimeoutMs: undefined,
    mcpServers: { ci: upstream({ build: {}, direct: {} }, { timeoutMs: 300_000 }) },
    tools: [hanging("other", signals)],
    bashOptions: { toolList: ["mcp_ci_build", "other"] },
    beforeCall: ({ source }) => (source === "ci" ? new Promise<void>((go) => held.push(go)) : undefined),
  });
  const direct = shell.call("mcp_ci_direct");
  assert.ok((await atDeadline(shell.run("mcp_ci_build"), () => held.length === 2)).stillRunning);
  assert.equal((await atDeadline(shell.run("other"), () => signals.length > 0)).exitCode, 124);
  for (const go of held) go();
  assert.match(textOf(await direct), /^direct/);
  assert.equal((await shell.run("wait")).stdout, "build\n");
});
