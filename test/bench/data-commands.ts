// sqlite3, rg, patch and the archive commands beside the real programs and just-bash, at 5 MB and 50 MB.
// MCPSH_GNU_BIN names the folder with sqlite3 and rg. An operand is a regex that picks workloads.
// `--mb N` picks a size, and `--alone` leaves out just-bash.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createShell } from "mcpsh";
import { fromBytes } from "../../src/bash/text/text.js";
import { justBash } from "./rivals.js";
import { printTable, quantile } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";

const { values, positionals } = parseArgs({
  options: { mb: { type: "string", default: "5,50" }, alone: { type: "boolean" } },
  allowPositionals: true,
});
/** A rival that takes longer is timed once. */
const slowMs = 3000;
const totals = "select region, count(*), sum(cents) from t group by 1";
const workloads: Record<string, string> = {
  "sqlite3: start": "sqlite3 :memory: 'select 1'",
  "sqlite3: import CSV, group": `sqlite3 :memory: '.import --csv t.csv t' '${totals}'`,
  "sqlite3: query a file": `sqlite3 t.db '${totals}'`,
  "sqlite3: self-join": "sqlite3 t.db 'select count(*) from t a join t b on a.id = b.cents'",
  "sqlite3: print JSON": "sqlite3 -json t.db 'select * from t' | wc -l",
  "sqlite3: update a row": `sqlite3 t.db "update t set note = random() where rowid = 1"`,
  "rg: count": "rg -c 'user1\\d+7@' t.csv",
  "rg: replace": "rg -o 'user(\\d+5)@' -r '$1' t.csv | wc -l",
  patch: "patch -s -o out t.csv t.diff; wc -l < out",
  gzip: "gzip -c t.csv > out",
  zcat: "zcat t.csv.gz | wc -l",
  "tar: create": "tar -cf out t.csv",
  "tar: unpack gzip": "mkdir -p o; tar -xzf t.tgz -C o; wc -l < o/t.csv",
  unzip: "unzip -p t.zip t.csv | wc -l",
};
const setup = `sqlite3 t.db '.import --csv t.csv t'; gzip -k t.csv; tar -czf t.tgz t.csv; zip -q t.zip t.csv
  sed '0~1000s/user/person/' t.csv | diff -u t.csv - > t.diff; true`;

function table(bytes: number): string {
  const regions = ["north", "south", "east", "west"];
  let text = "id,region,email,cents,note\n";
  for (let id = 1; text.length < bytes; id++) {
    text += `${id},${regions[id % 4]},user${id}@example.com,${(id * 7919) % 100_003},"order ${(id * 31) % 977}, paid"\n`;
  }
  return text;
}

/** Of a process that does nothing else, in MB. */
function peakMemory(cwd: string, script: string, names: string[]): number {
  const program = `import { readFileSync } from "node:fs";
    import { createShell } from "mcpsh";
    const [cwd, script, ...names] = process.argv.slice(1);
    const shell = await createShell();
    for (const name of names) await shell.run("cat > " + name, { stdin: readFileSync(cwd + "/" + name) });
    await shell.run(script);
    await shell.close();
    console.log(process.resourceUsage().maxRSS / 1000);`;
  const args = ["--input-type=module", "-e", program, cwd, script, ...names];
  return Number(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

for (const mb of values.mb.split(",").map(Number)) {
  const cwd = mkdtempSync(join(tmpdir(), "mcpsh-bench-"));
  const env = { PATH: `${resolve(process.env.MCPSH_GNU_BIN ?? ".cache/gnu/bin")}:/usr/bin:/bin`, LC_ALL: "C.UTF-8" };
  const bash = (script: string) => execFileSync("bash", ["--norc", "-c", script], { cwd, env, encoding: "utf8" });
  // bash times itself, so that starting it costs it nothing.
  const timeInBash = (script: string) => {
    const rounds = bash(`TIMEFORMAT='%3R %3U %3S'; for i in 1 2 3; do { time { ${script}; } > .out; } 2>&1; done`);
    const times = rounds
      .trim()
      .split("\n")
      .map((line) => line.split(" ").map((seconds) => 1000 * Number(seconds)));
    return [times.map(([wall]) => wall), times.map(([, user, system]) => user + system)].map((list) =>
      quantile(list, 0.5),
    );
  };
  writeFileSync(join(cwd, "t.csv"), table(mb * 1e6));
  bash(setup);
  const rows: string[][] = [];
  for (const [name, script] of Object.entries(workloads).filter(([name]) =>
    new RegExp(positionals[0] ?? "").test(name),
  )) {
    const names = script.match(/\bt\.[a-z.]+/g) ?? [];
    const files = Object.fromEntries(names.map((file) => [file, readFileSync(join(cwd, file))]));
    const expected = bash(script);
    const shell = await createShell({
      files: Object.fromEntries(Object.entries(files).map(([file, bytes]) => [file, fromBytes(bytes)])),
    });
    const result = await shell.run(script);
    assert.deepEqual([result.stdout, result.stderr], [expected, ""], name);
    const cpuTimes: number[] = [];
    const [ours] = await race([
      async () => {
        const start = process.cpuUsage();
        await shell.run(script);
        const { user, system } = process.cpuUsage(start);
        cpuTimes.push((user + system) / 1000);
      },
    ]);
    await shell.close();
    const [real, realCpu] = timeInBash(script);
    // just-bash takes minutes on the larger size.
    const rival = mb <= 5 && !values.alone ? await justBash(files as never) : undefined;
    const start = performance.now();
    const isRight = (await rival?.(`${script} || echo failed`).catch(() => undefined)) === expected;
    const once = performance.now() - start;
    const [theirs] = !rival || !isRight ? [] : once > slowMs ? [once] : await race([() => rival(script)]);
    const cells = [ours, real, ours / real, quantile(cpuTimes, 0.5) / realCpu].map(shown);
    rows.push([
      name,
      ...cells,
      theirs ? shown(theirs / ours) : rival ? "fails" : "",
      shown(peakMemory(cwd, script, names)),
    ]);
  }
  console.log(`${mb} MB\n`);
  printTable(
    ["Workload", "mcpsh, ms", "Real, ms", "Time over real", "CPU over real", "Times just-bash", "Peak memory, MB"],
    rows,
  );
  rmSync(cwd, { recursive: true });
}
