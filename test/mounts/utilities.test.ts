import assert from "node:assert/strict";
import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createShell } from "../../src/index.js";
import { contentsOf, folderWith, mounted } from "./folders.js";

const files = {
  "a.txt": "pear\napple\nfig\n",
  "b.json": '{"n":1}\n',
  "d/c.csv": "id,name\n1,ana\n2,bo\n",
  "d/e/.hidden": "apple\n",
  empty: "",
};

// The same scripts on virtual files are the reference, since those are checked against bash.
const scripts = [
  "cat a.txt; head -n1 a.txt; tail -n1 a.txt; wc a.txt empty; tac a.txt; md5sum a.txt; od -c b.json; file a.txt",
  "grep -r apple .; rg -n apple; find . | sort; find . -empty; find . -type f -size +0; ls -aR; tree; du -ab d",
  "echo * */* d/e/.*; shopt -s globstar; echo **; echo **/*.csv; echo d/**/",
  "for t in -e -f -d -s -r -L; do for f in a.txt d empty no; do [ $t $f ]; echo $?; done; done; [ a.txt -ef ./d/../a.txt ]",
  "stat -c '%n %s %F %a' a.txt empty; cmp a.txt a.txt; cmp a.txt b.json; diff a.txt empty; cp -r d x; diff -r d x",
  "echo one > n; echo two >> n; cat n; echo 3 >> fresh; : > a.txt; > made; ls",
  "{ echo a; cat n | wc -l; ls n; echo b; } > n; cat n",
  "{ echo a; echo b >> n; wc -l < n >&2; echo c; } >> n; cat n",
  "exec 3> n; echo a >&3; cat n; echo b >&3; exec 3>&-; exec 4>> n; echo c >&4; exec {fd}> m; echo d >&$fd",
  "echo X 1<> a.txt; cat a.txt",
  "seq 30000 > n; tail -n1 n; seq 30000 >> n; wc -l n; sort -rn n -o n; head -n1 n",
  "echo 1 > q; while read -r n; do ((n < 4)) && echo $((n + 1)) >> q; done < q; cat q",
  "sed -i s/pear/plum/ a.txt; sed -i.bak 1d d/c.csv; sed -n 'w out' a.txt; awk '{print > $1}' a.txt; tee t1 t2 < b.json; tee -a t1 < a.txt",
  "jq .n b.json; jq '.n++' b.json > t; jq '.n += 1' b.json > t && mv t b.json; yq -i '.m = 2' b.json; jq -n --slurpfile b b.json '$b'",
  "sqlite3 x.db '.import --csv d/c.csv t' 'insert into t values (3, 4)'; sqlite3 x.db 'select count(*) from t'; rm x.db",
  "tar czf t.tgz d a.txt; mkdir o; tar xzf t.tgz -C o; tar tzf t.tgz; rm t.tgz; gzip a.txt; zcat a.txt.gz; gunzip a.txt.gz",
  "cp a.txt d; cp -a d x; cp a.txt a.txt; cp -r d d/e; cp b.json a.txt; mv x y; mv y/e .; mv empty b.json; mv d e; mv e e/d",
  "cp -r d /tmp/v; echo 1 > /tmp/v/new; mv /tmp/v back; mv a.txt /tmp; cat /tmp/a.txt; mv d /tmp/d; find /tmp/d",
  "rm a.txt; rm d; rmdir d; rm -r d/e; rm no; find . -name '*.csv' -delete; rmdir d; mkdir -p p/q; mkdir p; touch p/q/r",
  "ln -s a.txt l; ln -s d/e m; cat l m/.hidden; echo more >> l; readlink l; ls m/..; ln -s none x; echo y > x; rm m",
  "chmod 750 a.txt; echo new > a.txt; sed -i s/e/o/ a.txt; cp a.txt n; stat -c %a a.txt n; touch -d 2020-01-02 n; date -r n +%F",
  'truncate -s 4 a.txt; split -l1 d/c.csv part; diff part{aa,ab} | patch partaa; rm "$(mktemp -p .)"',
  "printf '#!/bin/sh\\necho hi $1' > s; chmod +x s; ./s you; . ./s me; cd d; cat ../a.txt; cd e/../..; echo 1 > d; echo 1 > a.txt/x",
  "printf '\\xff\\x00\\xc3' > bin; cat bin bin | xxd; { head -c 65535 /dev/zero; yes é😀 | head -n 30000; } > u; grep -c '^é😀$' u",
  "{ rm a.txt; sed s/p/b/ > a.txt; } < a.txt; { echo 1; mv n m; echo 2; } > n; { echo 1; rm gone; echo 2; } > gone",
  "seq 400000 > n; printf '\\xff' >> n; cp n m; cp -p n d; cmp n m; cmp n d/n; echo x >> m; wc -c m; rm n m d/n",
  "touch d/{1,2,3}; find d -type f -print -exec rm -f d/2 ';'; du -ab d d/1; tar cf t --remove-files d; rm t; find .",
  "seq 70 > q; while read -r n; do head -c1 a.txt; sed -i 1d q; done < q",
  "mkdir w; { seq 20000; mv w z; echo end; } > w/n; tail -n2 z/n; for i in 1 2 3; do echo x >> log & done; wait",
];

for (const script of scripts) {
  test(script, async () => {
    const { shell, folder } = await mounted(files);
    const virtual = await createShell({
      files: Object.fromEntries(Object.entries(files).map(([path, text]) => [`/v/${path}`, text])),
    });
    const [actual, expected] = [await shell.run(script), await virtual.run(`cd /v; ${script}`)];
    const shown = ({ stdout, stderr, exitCode }) => [stdout, stderr.replace(/^mcpsh: of the host.*\n/gm, ""), exitCode];
    assert.deepEqual(shown(actual), shown(expected));
    const left = {};
    const listing = await virtual.run("cd /v; find . -mindepth 1 -printf '%y %P %l\\n'");
    for (const [, type, path, target] of listing.stdout.matchAll(/^(.) (\S+) (.*)$/gm)) {
      if (type === "d") left[`${path}/`] = "";
      else if (type === "l") left[path] = `-> ${target}`;
      else left[path] = Buffer.from(await virtual.files.readBytes(`/v/${path}`)).toString("latin1");
    }
    assert.deepEqual(contentsOf(folder), left);
  });
}

const writes = [
  "echo x > a.txt",
  "echo x >> a.txt",
  "echo x > n",
  "echo x 1<> a.txt",
  "echo x | tee a.txt",
  "sed -i s/a/b/ a.txt",
  "yq -i .n=2 b.json",
  "cp a.txt n",
  "mv a.txt n",
  "mv a.txt /tmp/n",
  "echo > /tmp/n; mv /tmp/n .",
  "rm -f a.txt",
  "rm -r d",
  "mkdir n",
  "touch a.txt",
  "touch n",
  "chmod +x a.txt",
  "ln -s a.txt l",
  "truncate -s 0 a.txt",
  "gzip a.txt",
  "tar cf t.tar d",
  "sqlite3 n.db 'create table t(a)'",
  "find . -name a.txt -delete",
  "sort -o a.txt a.txt",
  "awk '{print > \"n\"}' a.txt",
];

for (const script of writes) {
  test(`read-only: ${script}`, async () => {
    const path = folderWith(files);
    const before = contentsOf(path);
    const { stderr, exitCode } = await (await createShell({ mounts: [{ path }] })).run(`cd ${path}; ${script}`);
    assert.match(stderr, /Read-only file system.*:rw/);
    assert.notEqual(exitCode, 0);
    assert.deepEqual(contentsOf(path), before);
  });
}

test("-w and -writable tell a read-only mount from a writable one", async () => {
  const mounts = [
    { path: folderWith(files), at: "/ro" },
    { path: folderWith(files), at: "/rw", writable: true },
  ];
  const script =
    "for p in /ro /ro/a.txt /rw /rw/a.txt /tmp; do [ -w $p ] && echo $p; done; find /r[ow]/empty -writable";
  assert.equal((await (await createShell({ mounts })).run(script)).stdout, "/rw\n/rw/a.txt\n/tmp\n/rw/empty\n");
});

test("in a mount of more files than are cached, each stays the same file, so tar removes all but its archive", async () => {
  const { shell, folder } = await mounted({ "d/0": "", "d/z.tar": "old" });
  // Links are the quickest files to make.
  for (let name = 1; name <= 20_100; name++) linkSync(join(folder, "d/0"), join(folder, `d/${name}`));
  const { stdout } = await shell.run("tar cf d/z.tar --remove-files d; ls d; tar tf d/z.tar | wc -l");
  assert.equal(stdout, "z.tar\n20102\n");
});

test("a walk passes over a file that a tool has removed meanwhile", async () => {
  const tools = [{ name: "tidy", execute: () => rmSync(join(folder, "b"), { force: true }) }];
  const { shell, folder } = await mounted({ a: "1", b: "22", c: "333" }, { tools });
  const { stdout } = await shell.run("find . -type f -exec sh -c 'tidy > /dev/null' ';' -printf '%f %s\\n'");
  assert.equal(stdout, "a 1\nc 3\n");
});
