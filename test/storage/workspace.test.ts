import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import fc from "fast-check";
import { openStore } from "../../src/interfaces/storage/open.js";
import { workspaceId } from "../../src/interfaces/storage/store.js";
import { cli, clients, project } from "../e2e/harness.js";
import { openShell } from "../support/shells.js";
import { cuttable, needsPostgres, newDatabase, newFolder, sql, storeKinds } from "./stores.js";

const durable = (store, more = {}) => openShell({ store, bashOptions: { allowDataPersistence: true }, ...more });
const out = async (session, script) => (await session.run(script)).text;
const tree = "cd; find . -mindepth 1 -printf '%p %y %m\\n' | sort; find . -type f | sort | xargs -r md5sum";

async function entriesIn(location) {
  const store = await openStore(location, assert.fail);
  return store.withVolume(workspaceId(undefined), (volume) => volume.list()).finally(() => store.close());
}

/** Two sessions that both run their scripts before either saves. */
async function race(store, setUp, first, second) {
  let arrive: (value?: unknown) => void;
  const arrived = new Promise((resolve) => (arrive = resolve));
  const pause = { name: "pause", execute: () => new Promise(arrive) };
  const shell = await durable(store, { tools: [pause] });
  await shell.run(setUp);
  const slow = shell.session().run(`${second}; pause >/dev/null`);
  const open = await arrived;
  await shell.session().run(first);
  open("");
  return { late: await slow, after: (await durable(store)).session() };
}

test("a folder that would keep nothing is reported", async () => {
  const store = await newFolder();
  assert.match((await openShell({ store })).warnings.join(), /no files are kept until .*allowDataPersistence/);
  assert.deepEqual((await durable(store)).warnings, []);
});

for (const { kind, options, create } of storeKinds) {
  describe(`${kind} store`, options, () => {
    test("files outlast the shell, with their bytes, names, modes and times", async () => {
      const store = await create();
      const listing = `${tree}; stat -c %Y old; readlink link; ls | md5sum`;
      const first = await durable(store);
      const made = await first.run(`mkdir -p a/b empty; printf 'x\\0\\xff\\xc3' > a/b/bin; echo é > A; echo 2 > a.txt
        echo 3 > A.txt; : > none; echo n > $'odd\\xff\\n"name'; echo l > ${"n".repeat(255)}; ln -s ../../etc link
        chmod 755 A; touch -d @1000 old; echo t > /tmp/t; x=1`);
      assert.equal(made.text, "");
      const second = await durable(store);
      assert.equal(await out(second, listing), await out(first, listing));
      assert.deepEqual([...(await second.files.readBytes("a/b/bin"))], [120, 0, 255, 195]);
      assert.equal(await out(second, 'ls /tmp; echo "[$x]"'), "[]\n");
    });

    test("each caller has a workspace, and a session cannot change hands", async () => {
      const shell = await durable(await create());
      const ana = shell.session({ caller: { subject: "ana" } });
      await ana.run("echo secret > f");
      for (const subject of ["Ana", "../ana", "null"])
        assert.equal(await out(shell.session({ caller: { subject } }), "ls"), "");
      assert.equal(await out(shell, "ls"), "");
      assert.match((await ana.run("cat f", { caller: { subject: "bo" } })).text, /nothing was run.*another caller/);
      assert.equal(await out(shell.session({ caller: { subject: "ana" } }), "cat f"), "secret\n");
    });

    test("only what changed is written, and a move keeps its blob", async () => {
      const store = await create();
      const shell = await durable(store);
      await shell.run("seq 400000 > big; echo 1 > small");
      const blobs = async () => Object.fromEntries((await entriesIn(store)).map((e) => [e.path.slice(16), e.blob]));
      const before = await blobs();
      await shell.run("mv big moved; echo 2 > small; seq 9000");
      const now = await blobs();
      assert.deepEqual(Object.keys(now).sort(), ["moved", "small"]);
      assert.equal(now.moved, before.big);
      assert.notEqual(now.small, before.small);
      assert.equal(await out(await durable(store), "tail -n 1 moved"), "400000\n");
    });

    test("the files API reads and writes the store, and stored files outrank starting ones", async () => {
      const store = await create();
      const files = { "/home/workspace/a": "seed", "/home/workspace/b": "seed" };
      await (await durable(store)).files.write("a", "edited");
      assert.equal(await out(await durable(store, { files }), "cat a b"), "editedseed");
    });

    const conflict = /changed .* too. The other version is in .*conflict-/;
    const [restored, kept] = [/not deleted, since another conversation/, /conversation deleted .* is kept/];
    const races = [
      ["different files", ":", "echo 1 > a", "echo 2 > b", "cat a b", "1\n2\n"],
      ["one file", ":", "echo 1 > a", "echo 2 > a", "cat a a.conflict-*", "2\n1\n", conflict],
      ["appends", "echo 0 > a", "echo 1 >> a", "echo 2 >> a", "cat a*", "0\n1\n2\n"],
      ["equal appends to a new file", ":", "echo 1 >> a", "echo 1 | tee -a a >/dev/null", "cat a*", "1\n1\n"],
      [
        "rewrites like appends",
        "echo 0 > a",
        "seq 0 1 > a",
        "seq 0 2 > a; echo 3 >> a",
        "cat a",
        "0\n1\n2\n3\n",
        conflict,
      ],
      ["equal rewrites", "echo 0 > a", "echo 1 > a", "echo 1 > a", "cat a*", "1\n", /same content.*one update is lost/],
      [
        "a rewrite that changes nothing",
        "echo 0 > a",
        "echo 1 > a",
        "echo 0 > a",
        "cat a*",
        "1\n",
        /its content stands/,
      ],
      ["chmod, then edit", "echo 0 > a", "chmod 700 a", "echo 2 > a", "cat a*; stat -c %a a", "2\n700\n"],
      ["edit, then chmod", "echo 0 > a", "echo 1 > a", "chmod 700 a", "cat a*; stat -c %a a", "1\n700\n"],
      ["two deletions", "echo 0 > a", "rm a", "rm a", "ls", ""],
      ["edit, then delete", "echo 0 > a", "echo 1 > a", "rm a", "cat a*", "1\n", restored],
      ["edit, then move", "echo 0 > a", "echo 1 > a", "mv a b", "cat a b", "1\n0\n", restored],
      ["delete, then edit", "echo 0 > a", "rm a", "echo 2 > a", "cat a*", "2\n", kept],
      ["add, then remove the directory", "mkdir d; : > d/old", "echo 1 > d/a", "rm -r d", "ls d", "a\n", restored],
      ["remove the directory, then add", "mkdir d; : > d/old", "rm -r d", "echo 2 > d/b", "ls d", "b\n", kept],
      ["file, then directory", ":", "echo 1 > d", "mkdir d; echo 2 > d/b", "cat d/b d.conflict-*", "2\n1\n", conflict],
      ["directory, then link", "mkdir d", "echo 1 > d/a", "rmdir d; ln -s /tmp d", "cat d/a; ls /tmp", "1\n", conflict],
    ];
    for (const [name, setUp, first, second, check, expected, notice = /^$/] of races) {
      test(`two conversations lose nothing: ${name}`, async () => {
        const { late, after } = await race(await create(), setUp, first, second);
        assert.equal(await out(after, check), expected);
        assert.equal(late.exitCode, 0);
        assert.match(late.text, notice);
      });
    }

    test("a snapshot brings no deleted file back, and still fills a store that never had it", async () => {
      const shell = await durable(await create());
      await shell.run("mkdir d; echo 1 > d/gone; echo 1 > edited; echo t > /tmp/t");
      const state = JSON.parse(JSON.stringify(shell.session({ state: shell.snapshot() }).snapshot()));
      await shell.run("rm -r d; echo 2 > edited");
      const restored = shell.session({ state, files: { given: "" } });
      assert.match(await out(restored, "cat edited /tmp/t"), /^2\nt\nmcpsh: not restored.*d\/gone/);
      assert.equal(await out(shell.session(), "ls"), "edited\ngiven\n");
      for (const other of [
        (await durable(await create())).session({ state }),
        shell.session({ state, caller: { subject: "bo" } }),
      ])
        assert.equal(await out(other, "cat d/gone edited"), "1\n1\n");
    });

    test("the content of replaced and deleted files leaves the store", async () => {
      const store = await create();
      const shell = await durable(store);
      await shell.run("seq 400000 > a; echo b > b; echo c > c; echo d > d");
      await shell.run("echo a > a; mv b c; rm d; touch a");
      const blobs =
        kind === "folder"
          ? readdirSync(join(store, "volumes", workspaceId(undefined), "blobs"))
          : await sql(store, "select blob from mcpsh_chunks");
      assert.equal(blobs.length, 2);
      assert.equal(await out(await durable(store), "cat *"), "a\nb\n");
    });

    test("sessions that take turns end with the files of one that did it all", async () => {
      const path = fc.constantFrom("a", "b", "a/a", "a/b", "b/a");
      const verb = fc.constantFrom("mkdir -p", "rm -rf", "echo x >>", "chmod 700", "ln -s /tmp");
      const step = fc.oneof(fc.tuple(verb, path), fc.tuple(fc.constantFrom("mv", "cp -r"), path, path));
      const [shell, plain] = [await durable(await create()), await openShell()];
      let run = 0;
      const property = fc.asyncProperty(fc.array(fc.tuple(fc.nat(2), step), { minLength: 8 }), async (steps) => {
        const caller = { subject: `caller ${run++}` };
        const [sessions, model] = [[0, 1, 2].map(() => shell.session({ caller })), plain.session()];
        for (const [who, words] of steps) {
          for (const session of [sessions[who], model]) await session.run(`${words.join(" ")}; rm -rf /tmp/*`);
        }
        for (const session of sessions) assert.equal(await out(session, tree), await out(model, tree));
      });
      await fc.assert(property, { seed: 8, numRuns: 15 });
    });

    test("what a script wrote before its timeout is saved", async () => {
      const store = await create();
      const shell = await durable(store, { timeoutMs: 1000 });
      assert.equal((await shell.run("echo 1 > a; sleep 5")).exitCode, 124);
      assert.equal(await out(await durable(store), "cat a"), "1\n");
    });

    test("a workspace past the limit can still be cleared", async () => {
      const store = await create();
      await (await durable(store)).run("seq 2000 > a; seq 2000 > bb");
      const small = await durable(store, { limits: { storageSize: 15_000 } });
      assert.match(await out(small, "ls"), /^a\nmcpsh: not all of .* could be loaded/);
      await small.run("rm a");
      assert.equal(await out(small, "ls; wc -l < bb"), "bb\n2000\n");
    });

    test("SIGKILL during writes loses no acknowledged write and tears none", async () => {
      const store = await create();
      const writer = `import { createShell } from "./src/index.ts";
        const shell = await createShell({ store: process.argv[1], bashOptions: { allowDataPersistence: true } });
        for (let n = 1; n < 5000; n++) {
          if ((await shell.run(\`echo \${n} >> log; yes \${n} | head -n 20000 > big\`)).exitCode === 0) console.log(n);
        }`;
      const flags = ["--import", "./test/support/register.mjs", "--input-type=module", "-e"];
      const child = spawn(process.execPath, [...flags, writer, store], { stdio: ["ignore", "pipe", "inherit"] });
      let acknowledged = 0;
      createInterface(child.stdout).on("line", (line) => {
        acknowledged = Number(line);
        if (acknowledged === 10) setTimeout(() => child.kill("SIGKILL"), 25);
      });
      await once(child, "close");
      const stored = await out(await durable(store), "tail -n 1 log; wc -l < log; uniq -c big; echo more >> log");
      const last = Number.parseInt(stored, 10);
      assert.ok(acknowledged >= 10 && last >= acknowledged);
      assert.deepEqual(stored.trim().split(/\s+/).map(Number), [last, last, 20_000, last]);
    });
  });
}

async function outages(store, cut, mend) {
  const shell = await durable(store, { tools: [{ name: "fail_store", execute: cut }] });
  await shell.run("echo 1 > a");
  const ran = await shell.run("echo 2 > b; fail_store >/dev/null; echo done");
  assert.match(ran.text, /^done\nmcpsh: the script ran, but its changes to "\/home\/workspace\/b" were not saved: /);
  assert.equal(ran.exitCode, 74);
  const refused = await shell.run("echo never");
  assert.match(refused.text, /^mcpsh: nothing was run, because/);
  mend();
  assert.equal(await out(shell, "cat a b"), "1\n2\n");
  assert.equal(await out(await durable(store), "cat a b"), "1\n2\n");
  return ran.text + refused.text;
}

test("a folder that fails is reported without its path, and the next call saves", async () => {
  const folder = newFolder();
  const cut = () => {
    renameSync(folder, `${folder}.away`);
    writeFileSync(folder, "");
  };
  const mend = () => {
    rmSync(folder);
    renameSync(`${folder}.away`, folder);
  };
  assert.ok(!(await outages(folder, cut, mend)).includes(folder));
});

test("a database that fails is reported without its address, and the next call saves", needsPostgres, async () => {
  const { url, cut, mend } = await cuttable(await newDatabase());
  const { password, port } = new URL(url);
  assert.doesNotMatch(await outages(url, cut, mend), new RegExp(`${password || port}|${port}`));
});

test("no name of a caller's reaches the disk", async () => {
  const store = newFolder();
  const shell = await durable(store);
  await shell.session({ caller: { subject: "../../x" } }).run("mkdir CON; echo 1 > CON/../a:b");
  for (const path of readdirSync(store, { recursive: true })) {
    assert.match(path, /^reserve$|^volumes([/\\][0-9a-f]{40}([/\\](index\.jsonl|blobs([/\\][0-9a-f-]{36})?))?)?$/);
  }
});

test("-c and stdio share the workspace in the user's own folder", async () => {
  const place = project(() => ({ bashOptions: { allowDataPersistence: true } }));
  execFileSync(process.execPath, [cli, "--config", place.config, "-c", "echo kept > f"], { env: place.env });
  const { shell, client } = await clients.v2(place);
  assert.equal((await shell("cat f").finally(() => client.close())).text, "kept\n");
});

test("the audit trail is a table that can be queried, whatever a script holds", needsPostgres, async () => {
  const store = await newDatabase();
  const shell = await openShell({ store, audit: { includeScripts: true } });
  await shell.run(": '\0\udcff\\u0000'");
  await shell.close();
  assert.deepEqual(await sql(store, "select event->>'script' as script from mcpsh_audit"), [
    { script: ": '\ufffd\ufffd\\u0000'" },
  ]);
});
