import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FileSystem } from "../../src/bash/fs/file-system.js";
import { restoreFiles, snapshotFiles } from "../../src/bash/fs/snapshot.js";
import { defaultLimits } from "../../src/bash/runtime/limits.js";
import { fromBytes } from "../../src/bash/text/text.js";

function copyOf(fs: FileSystem, copy = new FileSystem()) {
  restoreFiles(copy, JSON.parse(Buffer.from(JSON.stringify(snapshotFiles(fs))).toString()));
  return copy;
}

test("files, links, modes and times survive JSON", () => {
  const fs = new FileSystem();
  fs.makeDirectories("/tmp/__proto__/empty");
  fs.writeFile("/tmp/text", "héllo 😀\n");
  fs.writeFile("/tmp/binary", fromBytes(Uint8Array.of(0, 0xff, 0xc3)));
  fs.makeSymlink("/tmp/link", "text");
  fs.makeSymlink("/tmp/broken", "/nowhere");
  fs.setMetadata(fs.get("/tmp/text"), { mode: 0o750, mtime: 1234.5 });
  fs.setMetadata(fs.get("/tmp"), { mtime: 99 });
  const copy = copyOf(fs);
  assert.deepEqual(copy.get("/"), fs.get("/"));
  assert.equal(copy.readFile("/tmp/link"), "héllo 😀\n");
  assert.equal(copy.free, fs.free);
});

test("any bytes survive", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const fs = new FileSystem();
      fs.writeFile("/f", fromBytes(bytes));
      assert.equal(copyOf(fs).readFile("/f"), fromBytes(bytes));
    }),
    { seed: 1 },
  );
});

test("an entry replaces a link instead of writing through it", () => {
  const fs = new FileSystem();
  fs.writeFile("/tmp/a", "saved");
  const other = new FileSystem();
  other.writeFile("/tmp/b", "kept");
  other.makeSymlink("/tmp/a", "b");
  copyOf(fs, other);
  assert.deepEqual([other.readFile("/tmp/a"), other.readFile("/tmp/b")], ["saved", "kept"]);
});

test("restoring obeys the storage limit", () => {
  const fs = new FileSystem();
  fs.writeFile("/f", "x".repeat(10_000));
  assert.throws(() => copyOf(fs, new FileSystem({ ...defaultLimits, storageSize: 10_000 })), /storageSize/);
});
