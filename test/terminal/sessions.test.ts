import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { until } from "../e2e/harness.js";
import { isAlive, place, probe } from "./place.js";

const inSession = (t, config?, variables = {}) => place(t, config, { MCPSH_SESSION: "s", ...variables });
const logOf = (folder) => (existsSync(join(folder, "log")) ? readFileSync(join(folder, "log"), "utf8") : "");

describe("a resident session", { concurrency: 2, skip: process.platform === "win32" && "needs bash" }, () => {
  test("keeps servers, variables, functions and files, until it is stopped", async (t) => {
    const { out, bash, record } = inSession(t);
    await out(`mcpsh -c 'bump; x=1; f() { echo f; }; mkdir d; cd d; echo kept >file'`);
    assert.equal(await out(`mcpsh -c 'bump; echo $x; f; cat file'`), "2\n1\nf\nkept\n");
    assert.equal(await out(`mcpsh --session other -c 'echo "[$x]"'; mcpsh --session '' -c 'echo "[$x]"'`), "[]\n[]\n");
    const { pid, socket } = record("s");
    assert.match(await out("mcpsh sessions"), new RegExp(`^NAME.*\nother .*\ns +${pid} +idle \\d+ s +probe +/.*\n$`));
    assert.deepEqual([statSync(dirname(socket)).mode & 0o777, statSync(socket).mode & 0o777], [0o700, 0o600]);
    const server = await out("mcpsh -c 'who | jq .pid'");
    await out("mcpsh sessions stop s");
    assert.deepEqual([isAlive(Number(server)), existsSync(socket)], [false, false]);
    assert.equal((await bash("mcpsh sessions stop s")).status, 1);
    assert.equal(await out("mcpsh call bump"), "1\n");
  });

  test("has the streams and exit codes of a plain run", async (t) => {
    const { out, bash, start } = inSession(t, {});
    const input = randomBytes(3_000_000);
    assert.ok((await bash("cat | mcpsh -c 'tee f | cat' | { sleep 0.3; cat; }", input)).bytes.equals(input));
    const scripts = [
      `mcpsh -c 'echo a; echo b >&2; echo c; exit 7' 2>&1; echo $?`,
      `printf 'a\\nb\\n' | while read -r x; do mcpsh -c 'echo $0 $1' _ $x; done`,
      `{ mcpsh -c 'yes; echo on >&2'; echo $? >&2; } | head -1`,
      `mcpsh -c 'echo lost' >/dev/full; echo $?`,
      `mcpsh --cap -c 'seq 3; false'; mcpsh -c 'cat; cat' </dev/null`,
      `echo 'y=2; echo $y' | mcpsh`,
    ].join("\n");
    const [resident, plain] = await Promise.all([bash(scripts), bash(`unset MCPSH_SESSION; ${scripts}`)]);
    assert.deepEqual(resident, plain);

    const child = start(`mcpsh -c 'read -r a; echo got $a; head -1'`);
    child.stdin.write("one\n");
    assert.equal(String((await once(child.stdout, "data"))[0]), "got one\n");
    child.stdin.write("two\n");
    assert.equal(await text(child.stdout), "two\n");
    // A reader that takes nothing holds the script up, so it never gets to its second command.
    await out(`mcpsh -c 'seq 3000000; touch ended' | { read -r; mcpsh -c 'sleep 0.3; [[ ! -e ended ]]'; }`);
  });

  test("runs both ends of a pipe, whichever comes first, and keeps the variables of each", async (t) => {
    const { out } = inSession(t, {});
    assert.equal(await out(`{ sleep 0.5; mcpsh -c 'a=1; seq 200000'; } | mcpsh -c 'b=2; wc -l'`), "200000\n");
    assert.equal(await out(`mcpsh -c 'c=3; seq 200000' | { sleep 0.5; mcpsh -c 'd=4; unset a; wc -l'; }`), "200000\n");
    assert.equal(await out(`mcpsh -c 'echo $a $b $c $d'`), "2 3 4\n");
  });

  test("is one process for twenty runs at once, which take turns", async (t) => {
    const { out } = inSession(t);
    const lines = await out(`for i in {1..20}; do mcpsh -c 'm=$n; c=$(bump); n=$((m + 1)); echo $c' & done; wait`);
    assert.equal(new Set(lines.trim().split("\n")).size, 20);
    assert.equal(await out("mcpsh -c 'echo $n'"), "20\n");
  });

  test("stays when Ctrl-C cancels a call, or the run is killed", async (t) => {
    const { out, start, folder } = inSession(t);
    await out("mcpsh call bump");
    for (const [round, signal] of (["SIGINT", "SIGKILL"] as const).entries()) {
      const child = start("exec mcpsh -c 'hang; bump'");
      await until(() => logOf(folder).endsWith("hang\n"));
      child.kill(signal);
      const [stderr, ending] = await Promise.all([text(child.stderr), once(child, "exit")]);
      if (round === 0) assert.deepEqual([ending, /cancelled/.test(stderr)], [[130, null], true]);
      await until(() => logOf(folder).endsWith("cancelled\n"));
    }
    assert.equal(await out("mcpsh call bump"), "2\n");
  });

  test("leaves no server when it is killed, runs no script twice, and says what was lost", async (t) => {
    const { out, bash, record, folder } = inSession(t);
    const server = Number(await out("mcpsh -c 'who | jq .pid'"));
    const interrupted = bash("mcpsh call hang");
    await until(() => logOf(folder) !== "");
    process.kill(record("s").pid, "SIGKILL");
    const { status, stderr } = await interrupted;
    assert.deepEqual([status, /may have run/.test(stderr)], [69, true]);
    await until(() => !isAlive(server));
    const next = await bash("mcpsh call bump");
    assert.match(next.stderr, /^mcpsh: the session s had ended unexpectedly\. .* lost\.\n$/);
    assert.deepEqual([next.stdout, logOf(folder)], ["1\n", "hang\n"]);
  });

  test("ends when idle, says so at the next run, and comes back with the same sources", async (t) => {
    const { out, bash, record } = inSession(t, undefined, { MCPSH_SESSION_IDLE_MS: "400" });
    const server = Number(await out("mcpsh --demo --config config.json -c 'sleep 1; who | jq .pid'"));
    await until(() => !isAlive(record("s").pid));
    assert.equal(isAlive(server), false);
    const { stderr, status } = await bash("mcpsh call get_ticket T-1");
    assert.deepEqual([/since it was idle/.test(stderr), status], [true, 0]);
  });

  test("stays for a job, which keeps the approvals of its run and gets no later one's", async (t) => {
    const config = { mcpServers: { probe: probe() }, jobTimeoutMs: 600_000, policy: { ask: ["*"] } };
    const { bash } = inSession(t, config, { MCPSH_SESSION_IDLE_MS: "400" });
    const job = "until [[ -e go ]]; do sleep 0.1; done; bump; who";
    await bash(`mcpsh --allow bump -c 'work() { ${job}; }; work & disown'; sleep 1`);
    assert.match((await bash("mkdir sub; cd sub; mcpsh -c true")).stderr, /with another config, secret or folder/);
    const { stdout, stderr } = await bash("mcpsh --allow who -c 'touch go; wait %1'");
    assert.deepEqual([stdout, /mcp_probe_who.*needs a person's approval/.test(stderr)], ["1\n", true]);
  });

  test("follows a changed secret, folder and config, and restarts only what they touch", async (t) => {
    const mcpServers = { a: probe({ env: { TOKEN: "${TOKEN}" } }), b: probe({ cwd: "/" }) };
    const { out, bash, configure, folder } = inSession(t, { mcpServers }, { TOKEN: "first-secret" });
    await out("mkdir sub; mcpsh -c 'x=1; mcp_a_bump; mcp_b_bump'");
    assert.equal(await out("TERM=other PATH=$PATH:/more mcpsh --timeout 100 call mcp_a_bump"), "2\n");
    const report = `mcpsh -c 'mcp_a_who | jq -r .token,.cwd; mcp_b_bump; echo $x'`;
    const secret = await bash(`TOKEN=second-secret ${report}`);
    assert.equal(secret.stdout, `second-secret\n${folder}\n2\n1\n`);
    assert.match(secret.stderr, /lost their state: a\n$/);
    assert.equal((await bash(`cd sub; ${report}`)).stdout, `first-secret\n${folder}/sub\n3\n1\n`);

    const atOnce = await bash(
      `for i in 1 2 3 4; do TOKEN=third-secret mcpsh call mcp_a_who & done | grep -c third-secret`,
    );
    assert.equal(atOnce.stdout, "4\n");

    configure({ mcpServers, policy: { deny: ["mcp_b_drop"] } });
    assert.equal((await bash("mcpsh call mcp_b_drop")).status, 126);
    writeFileSync(join(folder, "config.json"), "{");
    assert.equal((await bash("mcpsh call mcp_b_bump")).status, 2);
    configure({ mcpServers });
    assert.equal(await out("mcpsh call mcp_b_bump"), "4\n");
    configure({ mcpServers, limits: { valueSize: 1_000_000 } });
    const limits = await bash("mcpsh -c 'mcp_b_bump; echo $x'");
    assert.deepEqual([limits.stdout, /lost their state: b/.test(limits.stderr)], ["1\n1\n", true]);
  });

  test("keeps the sources that a run named, but not its mounts, variables or approvals", async (t) => {
    const { out, bash, folder } = inSession(t, {});
    const config = { mcpServers: { probe: probe() }, policy: { ask: ["*bump"], deny: ["*drop"] } };
    writeFileSync(join(folder, "other.json"), JSON.stringify(config));
    const first = `mcpsh --config other.json --allow '*' --mount .:rw --env A=1 -c 'bump; x=$A; echo saved >host; drop'`;
    assert.deepEqual([(await bash(first)).status, readFileSync(join(folder, "host"), "utf8")], [126, "saved\n"]);
    const second = await bash(`mcpsh -c 'echo "$x [$A] $PWD"; ls ${folder} 2>/dev/null; bump'`);
    assert.deepEqual([second.stdout, second.status], ["1 [] /home/workspace\n", 126]);
    assert.equal(await out("mcpsh --allow bump --env x=2 -c 'bump; echo $x'"), "2\n2\n");
  });

  test("is replaced by another copy of mcpsh", async (t) => {
    const { out, bash, folder } = inSession(t, {});
    await out("mcpsh -c x=1");
    for (const path of ["dist/cli", "dist/commonjs", "package.json"])
      cpSync(path, join(folder, "new", path), { recursive: true });
    symlinkSync(resolve("node_modules"), join(folder, "new/node_modules"));
    const { stdout, stderr } = await bash(`node new/dist/cli/main.js -c 'echo "[$x]"'`);
    assert.deepEqual([stdout, /installed anew.* lost/.test(stderr)], ["[]\n", true]);
  });

  test("works under a long path, and refuses a folder that others can enter", async (t) => {
    const { out, bash, folder, env, record } = inSession(t, {});
    env.MCPSH_HOME = join(folder, "long".repeat(30));
    assert.equal(await out("mcpsh -c x=1; mcpsh -c 'echo $x'"), "1\n");
    const { socket } = record("s");
    chmodSync(join(env.MCPSH_HOME, "sessions"), 0o755);
    assert.match((await bash("mcpsh -c true")).stderr, /open to other users/);
    chmodSync(join(env.MCPSH_HOME, "sessions"), 0o700);
    await out("mcpsh sessions stop s");
    assert.equal(existsSync(dirname(socket)), false);
    assert.match((await bash("mcpsh --session ../s -c true")).stderr, /a session's name/);
  });
});
