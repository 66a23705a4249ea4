import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.js";

const limits = { valueSize: 1_000_000, storageSize: 1_500_000 };

for (const [title, setup, unpack, limit, left] of [
  ["gunzip", "head -c 5000000 /dev/zero | gzip > f.gz", "gunzip f.gz", /valueSize/, "f.gz\n"],
  [
    "tar",
    "head -c 900000 /dev/zero > a; ln -s a b; tar czhf t.tgz a b; rm a b",
    "tar xf t.tgz",
    /storageSize/,
    "a\nt.tgz\n",
  ],
] as const) {
  test(`${title} stops at the limits, and leaves no part of a file`, async (t) => {
    const shell = await createShell({ limits });
    t.after(() => shell.close());
    await shell.run(setup);
    const { exitCode, stderr } = await shell.run(unpack);
    assert.equal(exitCode, 125);
    assert.match(stderr, limit);
    assert.equal((await shell.run("ls")).stdout, left);
  });
}
