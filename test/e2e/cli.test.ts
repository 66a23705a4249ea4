import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { cli, clients, fixture, project } from "./harness.js";

const place = project((folder) => ({ mcpServers: { t: fixture(folder) } }));
const start = (...args) => spawn(process.execPath, [cli, ...args], { env: place.env });

function mcpsh(args, input: string | Buffer = "") {
  const { stdout, stderr, status } = spawnSync(process.execPath, [cli, ...args], {
    env: place.env,
    cwd: place.folder,
    input,
  });
  return { bytes: stdout, stdout: String(stdout), stderr: String(stderr), status };
}

test("-c is a filter of exact bytes, with the script's exit code", () => {
  const input = Buffer.concat([Buffer.from("€".repeat(100_000)), Buffer.of(0xff, 0, 0xc3)]);
  const { bytes, stderr, status } = mcpsh(["-c", 'cat; echo "$0 $1" >&2; exit 3', "name", "--one"], input);
  assert.ok(bytes.equals(input));
  assert.deepEqual([stderr, status], ["name --one\n", 3]);
});

test("-c leaves an open stdin alone, and is quiet when its reader goes", async () => {
  const child = start("-c", "yes");
  await once(child.stdout, "data");
  child.stdout.destroy();
  assert.deepEqual(await Promise.all([text(child.stderr), once(child, "exit")]), ["", [141, null]]);
});

test("a script comes from a file or from stdin", () => {
  writeFileSync(join(place.folder, "job.sh"), '#!/usr/bin/env mcpsh\necho "$# $2"');
  assert.equal(mcpsh(["job.sh", "a", "--demo"]).stdout, "2 --demo\n");
  assert.equal(mcpsh([], "x=4\necho $((x * 2))").stdout, "8\n");
});

test("the demo needs nothing, and --cap shows what a model reads", () => {
  const script = "add_note --ticketId T-2 --text hi > /dev/null; list_notes T-2 | jq -r '.[].text'; list_tickets";
  const { stdout } = mcpsh(["--demo", "--cap", "-c", script]);
  assert.match(stdout, /^hi\n.*\/home\/workspace\/\.out\/1/s);
  assert.ok(stdout.length <= 4096);
});

test("mistakes get a short message and no stack trace", () => {
  writeFileSync(join(place.folder, "bad.json"), '{"policy": {"denny": []}}');
  writeFileSync(join(place.folder, "loud.json"), '{"audit": {"file": "/dev/stdout"}}');
  const cases = [
    [["--nope"], /--nope.*mcpsh --help/],
    [["serv"], /serv is neither a subcommand nor a script/],
    [["--config", "bad.json", "-c", "true"], /bad\.json: policy\.denny/],
    [["--config", "loud.json", "serve"], /audit\.file: that is stdout/],
    [["-c", "echo ran; if"], /syntax error/],
  ];
  for (const [args, message] of cases) {
    const { stdout, stderr, status } = mcpsh(args);
    assert.deepEqual([stdout, status], ["", 2]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});

test("--help and --version", () => {
  assert.match(mcpsh(["--help"]).stdout, /mcpsh serve/);
  assert.match(mcpsh(["--version"]).stdout, /^\d+\.\d+\.\d+\n$/);
});

test("a signal ends the run and its sources", async () => {
  const child = start("--config", place.config, "-c", "pid; stall");
  const pid = Number(await once(child.stdout, "data"));
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [143, null]);
  assert.throws(() => process.kill(pid, 0), /ESRCH/);
});

test("serve answers while a source is silent, and its timeout comes as a result", async (t) => {
  const mcpServers = { silent: { command: process.execPath, args: ["-e", "process.stdin.resume()"] } };
  const { client, shell } = await clients.v1(project(() => ({ mcpServers, timeoutMs: 1000 })));
  t.after(() => client.close());
  assert.equal((await client.listTools(undefined, { timeout: 10_000 })).tools.length, 1);
  assert.match((await shell("echo a; mcp_silent_get")).text, /^a\nmcpsh: timed out after 1 s\..*\n\[exit 124\]$/);
});
