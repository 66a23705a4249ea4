import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { hanging, openShell, textOf } from "../support/shells.js";

const ping = { name: "ping_it", execute: () => "pong" };

test("variables, functions, the directory and files carry over, in one session only", async () => {
  const shell = await openShell({ files: { "/home/workspace/in/seed": "s\n" } });
  await shell.run("x=1; f() { echo f$x; }; cd in; echo 2 > made");
  assert.equal((await shell.run("f; pwd; cat made")).text, "f1\n/home/workspace/in\n2\n");
  assert.equal((await shell.session().run('echo "[$x]"; ls in')).text, "[]\nseed\n");
});

test("a session goes on from its JSON", async () => {
  const shell = await openShell();
  await shell.run("declare -A m=([k]=v); f() { echo ${m[k]}; }; mkdir d; cd d; printf '\\xff' > b; seq 9999");
  const state = JSON.parse(JSON.stringify(shell.snapshot()));
  const restored = (await openShell()).session({ state });
  assert.equal((await restored.run("f; base64 b; rm ../.out/1")).text, "v\n/w==\n");
  assert.match((await restored.run("seq 9999")).text, /\.out\/2\]/);
  assert.throws(() => shell.session({ state: { ...state, version: 2 } }), /version 2/);
});

test("calls run in the order made", async () => {
  const shell = await openShell();
  const results = await Promise.all(["sleep 0.02; x=a", "x+=b", "echo $x"].map((script) => shell.run(script)));
  assert.equal(results[2].text, "ab\n");
});

test("stdin takes text or bytes", async () => {
  const shell = await openShell();
  assert.equal((await shell.run("tr a b", { stdin: "aa" })).text, "bb");
  assert.equal((await shell.run("base64", { stdin: Uint8Array.of(255) })).text, "/w==\n");
});

test("a timeout keeps the output, cancels the tool and says what became of each call", async () => {
  const signals = [];
  const shell = await openShell({ timeoutMs: 1000, tools: [ping, hanging("stuck", signals)] });
  await shell.run("ping_it --help");
  const { text, timedOut } = await shell.run("x=kept; ping_it; ping_it; stuck --id 7; echo never");
  assert.equal(timedOut, true);
  assert.match(
    text,
    /^pong\npong\nmcpsh: timed out after 1 s\. .*jobTimeoutMs\.\nTool calls finished: ping_it x2\.\nOutcome unknown.*stuck \{"id":"?7"?\}\.\nAll 3 calls are in \S+\n\[exit 124\]$/,
  );
  assert.equal(signals[0].aborted, true);
  assert.equal((await shell.run("echo $x")).text, "kept\n");
});

test("a call that waits for its turn past the timeout runs nothing", async () => {
  let approve: (answer: boolean) => void;
  const onApproval = () => new Promise<boolean>((resolve) => (approve = resolve));
  const shell = await openShell({ timeoutMs: 1000, tools: [ping], policy: { ask: ["*"] }, onApproval });
  const first = shell.run("ping_it");
  assert.match((await shell.run("x=ran")).text, /nothing was run.*\[exit 124\]$/s);
  approve(true);
  assert.equal((await first).text, "pong\n");
  assert.equal((await shell.run('echo "[$x]"')).text, "[]\n");
});

test("a signal cancels a run, and an aborted one runs nothing", async () => {
  const shell = await openShell();
  const { exitCode, stdout } = await shell.run("echo a; while :; do :; done", { signal: AbortSignal.timeout(50) });
  assert.deepEqual([exitCode, stdout], [130, "a\n"]);
  assert.equal((await shell.run("echo b", { signal: AbortSignal.abort() })).stdout, "");
});

test("a run that is cancelled in the tick that started it does nothing", async () => {
  const shell = await openShell({ tools: [ping] });
  await shell.run("ping_it");
  const cancellation = new AbortController();
  const running = shell.run("x=ran; ping_it", { signal: cancellation.signal });
  cancellation.abort();
  const { exitCode, calls } = await running;
  assert.deepEqual([exitCode, calls, (await shell.run("echo $x")).text], [130, [], "\n"]);
});

test("close cancels what runs, and refuses more", async () => {
  const shell = await createShell();
  const running = shell.session().run("sleep 30");
  await shell.close();
  assert.equal((await running).exitCode, 130);
  await assert.rejects(shell.run("true"), /closed/);
});

test("call answers a model, with attachments, and turns its mistakes into results", async () => {
  const image = { type: "image", mimeType: "image/png", data: "AAEC" };
  const shell = await openShell({ tools: [{ name: "shot", execute: () => ({ content: [image] }) }] });
  assert.deepEqual((await shell.call("shell", { command: "shot > /dev/null" })).content[1], image);
  assert.deepEqual(await shell.call("shell", { command: "false" }), {
    content: [{ type: "text", text: "[exit 1]" }],
    isError: true,
  });
  assert.match(textOf(await shell.call("shell", { cmd: "ls" })), /"command"/);
  assert.match(textOf(await shell.call("shel", {})), /no such function.*Did you mean: shell/s);
  const many = await shell.run("for i in {1..21}; do shot; done > /dev/null");
  assert.equal(many.attachments.length, 20);
  assert.match(many.text, /the others are only saved/);
});

test("a direct tool meets the timeout too", async () => {
  const shell = await openShell({ timeoutMs: 500, tools: [hanging("stuck")], bashOptions: { toolList: [] } });
  await shell.call("none");
  assert.match(textOf(await shell.call("stuck")), /timed out.*Outcome unknown.*stuck/s);
});

test("a misspelt option is refused", async () => {
  await assert.rejects(createShell({ policy: { denny: ["*"] } } as never), /policy\.denny/);
});
