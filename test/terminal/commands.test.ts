import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { place, probe } from "./place.js";

const stdio = `--stdio "node '${probe().args[0]}'`;

describe("the commands", { concurrency: 2, skip: process.platform === "win32" && "needs bash" }, () => {
  test("doctor names the rules that match no tool", async (t) => {
    const policy = { deny: ["mcp_probe_ecoh", "mcp_probe_echo"] };
    const report = await place(t, { mcpServers: { probe: probe() }, policy }).out("mcpsh doctor");
    assert.deepEqual(report.match(/\S+ matches no tool/g), ['"mcp_probe_ecoh" matches no tool']);
    assert.match(report, /probe +ready/);
  });

  for (const MCPSH_SESSION of ["", "s"]) {
    const where = MCPSH_SESSION ? "in a session" : "alone";

    test(`call passes its words as they are, and reads the host's files, ${where}`, async (t) => {
      const { out, bash } = place(t, undefined, { MCPSH_SESSION });
      const sent = await out(`printf 'from file' >f
        mcpsh call echo --text '$(x) "a" *; b' --output-file f
        mcpsh call echo --text-file f --state=open
        mcpsh call echo --json-file=<(echo '{"text":"piped"}')
        printf stdin | mcpsh call echo --text-file -`);
      assert.deepEqual(
        sent
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line)),
        [
          { text: '$(x) "a" *; b', outputFile: "f" },
          { text: "from file", state: "open" },
          { text: "piped" },
          { text: "stdin" },
        ],
      );
      assert.match((await bash("mcpsh call echo --text-file gone")).stderr, /gone: No such file/);
      assert.equal((await bash("mcpsh call 'bump; bump'")).status, 127);
    });

    test(`a file that only the host has gets a hint, ${where}`, async (t) => {
      const { bash, folder } = place(t, {}, { MCPSH_SESSION });
      const stderr = async (script) => (await bash(`: >notes.txt; mcpsh -c '${script}'`)).stderr;
      assert.match(await stderr("cat notes.txt | wc -l"), /No such file.*\nmcpsh: notes\.txt is on .* --mount \.\n$/);
      assert.ok((await stderr(`ls ${folder}/notes.txt`)).endsWith(`--mount ${folder}\n`));
      assert.doesNotMatch(await stderr("cat gone.txt"), /--mount/);
    });

    test(`the start-up script runs once, and again when it changes, ${where}`, async (t) => {
      const { out, bash, folder } = place(t, {}, { MCPSH_SESSION });
      const save = (text) => writeFileSync(join(folder, "startup.sh"), text);
      save('\uFEFFn=$((n + 1))\r\ngreet() { echo "hi $1 $n"; }\r\n');
      assert.equal(await out("mcpsh call greet a; mcpsh -c 'greet b'"), "hi a 1\nhi b 1\n");
      save("echo noise; greet() { echo new; }");
      const { stdout, stderr } = await bash("mcpsh -c greet");
      assert.deepEqual([stdout, /startup\.sh:\nnoise\n$/.test(stderr)], ["new\n", true]);
    });
  }

  test("--allow approves what it names, and lifts no deny", async (t) => {
    const { bash } = place(t, { mcpServers: { probe: probe() }, policy: { ask: ["*"], deny: ["*drop"] } });
    const { stdout, stderr } = await bash(
      `mcpsh --allow 'mcp_probe_b*' --allow drop -c 'bump; who; echo $?; drop; echo $?'`,
    );
    assert.equal(stdout, "1\n126\n126\n");
    assert.match(stderr, /no one can be asked here.*--allow mcp_probe_who/s);
  });

  test("help and search take options anywhere, and --stdio needs no config", async (t) => {
    const { out, bash } = place(t);
    assert.match(await out("mcpsh search ticket --demo"), /mcp_crm_get_ticket/);
    assert.match(await out("mcpsh help --full bump"), /mcp_probe_bump/);
    const who = JSON.parse(await out(`mcpsh --stdio "TOKEN='a b' node '${probe().args[0]}' \\"c d\\" e" call who`));
    assert.deepEqual([who.token, who.args], ["a b", ["c d", "e"]]);
    assert.doesNotMatch(await out(`mcpsh help ${stdio}"`), /mcp_probe/);
    assert.match((await bash(`mcpsh ${stdio} | tee log" help`)).stderr, /takes one program/);
  });

  test("--url reaches a server", async (t) => {
    const { out, start } = place(t);
    const gateway = start("exec mcpsh serve --demo --http 0");
    t.after(() => gateway.kill());
    let log = "";
    for await (const piece of gateway.stderr.iterator({ destroyOnReturn: false })) {
      log += piece;
      if (/http:\S+mcp/.test(log)) break;
    }
    assert.match(await out(`mcpsh --url ${/http:\S+mcp/.exec(log)[0]} call shell --command 'echo far'`), /^far\n/);
  });

  test("add and remove keep the rest of the file", async (t) => {
    const { out, bash, folder } = place(t);
    const file = join(folder, "config.json");
    const before = '{\n  // Mine.\n  "mcpServers": {\n    "old": { "url": "http://127.0.0.1:9/mcp" }\n  }\n}\n';
    writeFileSync(file, before);
    await out(`cp '${probe().args[0]}' server.mjs; mcpsh add new --env TOKEN -- node server.mjs --help`);
    const who = JSON.parse(await out("cd /; TOKEN=late mcpsh call mcp_new_who"));
    assert.deepEqual([who.token, who.args], ["late", ["--help"]]);
    assert.match((await bash("mcpsh add new -- other")).stderr, /already has new/);
    assert.match((await bash("mcpsh remove typo")).stderr, /It has: old, new/);
    await out("mcpsh remove new");
    assert.equal(readFileSync(file, "utf8"), before);

    await out("mcpsh add --config made/c.json web http://127.0.0.1:9/mcp --header 'Authorization: Bearer ${T}'");
    assert.deepEqual(JSON.parse(readFileSync(join(folder, "made/c.json"), "utf8")), {
      mcpServers: { web: { url: "http://127.0.0.1:9/mcp", headers: { Authorization: "Bearer ${T}" } } },
    });
    writeFileSync(
      file,
      JSON.stringify({ mcpServers: { a: probe(), b: probe() }, clients: { codex: { sources: ["a", "b"] } } }),
    );
    await out("mcpsh remove a");
    assert.deepEqual(JSON.parse(readFileSync(file, "utf8")).clients, { codex: { sources: ["b"] } });
  });
});
