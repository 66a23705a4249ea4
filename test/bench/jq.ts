// jq beyond the rows of engines.ts: loops of small calls, large inputs, and many at once.
// An operand picks the parts whose names contain it: loops, small, bulk, crowds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createShell } from "mcpsh";
import { justBash, realBash } from "./rivals.js";
import { printTable } from "./shared-catalogs.js";
import { race, shown } from "./timing.js";
import { inputFiles } from "./workloads.js";

const isChosen = (part: string) => part.includes(process.argv[2] ?? "");

function records(megabytes: number, record: (id: number) => string): string {
  const list = [];
  for (let size = 0; size < megabytes * 1e6; size += (list.at(-1) as string).length + 1) list.push(record(list.length));
  return `[${list}]`;
}

const asCode = (filter: string) => `\`${filter.replaceAll("|", "\\|")}\``;

const user = (id: number) => `{"id":${id},"name":"user${id}","ok":true}`;

/** Watches the process while the work runs. Threads are counted on Linux only. */
async function watched(work: () => Promise<string>): Promise<string[]> {
  const threadCount = () => (process.platform === "linux" ? readdirSync("/proc/self/task").length : 0);
  globalThis.gc?.();
  const [start, before] = [performance.now(), process.memoryUsage.rss()];
  let [memory, threads] = [before, 0];
  const timer = setInterval(() => {
    memory = Math.max(memory, process.memoryUsage.rss());
    threads = Math.max(threads, threadCount());
  }, 10);
  const outcome = await work();
  clearInterval(timer);
  return [outcome, shown((performance.now() - start) / 1000), shown((memory - before) / 2 ** 20), `${threads}`];
}

/** Prints a row for each named maker of scripts, once both engines have given the same output. */
async function besideJustBash(heading: string, cases: [name: string, script: () => string][]) {
  const files = inputFiles();
  const [shell, rival] = [await createShell({ files }), await justBash(files)];
  const rows = [];
  for (const [name, script] of cases) {
    assert.equal((await shell.run(script())).stdout, await rival(script()), name);
    const [[ours], [theirs]] = [await race([() => shell.run(script())]), await race([() => rival(script())])];
    rows.push([name, shown(ours), shown(theirs), shown(theirs / ours)]);
  }
  printTable([heading, "mcpsh, ms", "just-bash, ms", "Times just-bash"], rows);
  await shell.close();
}

if (isChosen("loops")) {
  const loops = {
    "a new `--arg` each time": `jq -r --arg key "k$i" '.[$key] // .title' <<< "$row"`,
    "a new filter each time": `jq -r ".k$((serial + i)) // .title" <<< "$row"`,
    "`map`, `join` and `+=`": `jq -c '.comments += 1 | {comments, tags: (.labels | map(ascii_upcase) | join(","))}' <<< "$row"`,
    "building with `-n`": `jq -nc --arg a "$i" --argjson b "$i" '{name: $a, id: $b}'`,
  };
  let serial = 0;
  const looped = (call: string) => () =>
    `serial=${50 * serial++}; i=0; while read -r row; do i=$((i + 1)); ${call}; done < rows.jsonl`;
  await besideJustBash(
    "50 calls of jq",
    Object.entries(loops).map(([name, call]) => [name, looped(call)]),
  );
}

if (isChosen("small")) {
  const calls = [
    "length",
    ".",
    ".[0] | keys",
    "map(.comments) | add / length",
    "sort_by(-.comments, .id) | .[:3] | map({id, title})",
    "map(.labels[]) | unique | length",
    ".[] | [.id, .state, .user.login] | @tsv",
    'map(select(.title | test("log|sync"))) | length',
    "reduce .[] as $issue ({}; .[$issue.state] += 1)",
    'map(del(.body) | with_entries(select(.key != "id"))) | .[0]',
    '[.. | strings | select(startswith("p"))] | length',
  ];
  await besideJustBash(
    "Filter, on 8 KB",
    calls.map((filter) => [asCode(filter), () => `jq -r '${filter}' small.json | tail -n 3`]),
  );
}

if (isChosen("bulk")) {
  const sizes = [];
  for (const megabytes of [2, 20]) {
    const files = { "users.json": records(megabytes, user) };
    sizes.push({ shell: await createShell({ files }), bash: realBash(files) });
  }
  const filters = [
    "length",
    ".[]",
    "sort_by(-.id) | .[0]",
    "map(.name |= ascii_upcase | select(.id % 9 == 0)) | length",
    '.[] | select(.name | test("7$")) | [.id, .name] | @tsv',
  ];
  const rows = [];
  for (const filter of filters) {
    const script = `jq -c '${filter}' users.json | tail -n 1`;
    const times = [];
    for (const { shell, bash } of sizes) {
      assert.equal((await shell.run(script)).stdout, bash.run(script), filter);
      times.push((await race([() => shell.run(script)]))[0]);
    }
    const [small, large, native] = [...times, sizes[1].bash.time(script)];
    rows.push([asCode(filter), ...[large, native, large / native, large / small].map(shown)]);
  }
  printTable(["Filter, on 20 MB", "mcpsh, ms", "Native, ms", "Ratio", "Against 2 MB"], rows);
  await Promise.all(sizes.map(({ shell }) => shell.close()));
}

const lines = () => Array.from({ length: 200_000 }, (_, id) => `${user(id)}\n`).join("");
const crowds = [
  { name: "`jq length`, 50 MB of three-field records", file: () => records(50, user) },
  { name: '`jq length`, 50 MB of `{"a":1}`', file: () => records(50, () => '{"a":1}') },
  { name: "24 callers, `jq length` on 20 MB", file: () => records(20, user), callers: 24 },
  { name: "600 jobs, for 25 s", file: lines, script: "for i in $(seq 600); do jq . f | sleep 20 & done; wait" },
];

if (process.argv[2] === "one-crowd") {
  const { file, script = "jq length f", callers = 1 } = crowds[Number(process.argv[3])];
  const shell = await createShell({ files: { f: file() }, timeoutMs: 25_000 });
  const figures = await watched(async () => {
    const results = await Promise.all(Array.from({ length: callers }, () => shell.session().run(script)));
    const failed = results.find(({ exitCode }) => exitCode !== 0);
    return !failed ? "finished" : failed.timedOut ? "timed out" : failed.stderr.slice(0, 80).trim();
  });
  console.log(JSON.stringify(figures));
  await shell.close();
}

if (isChosen("crowds")) {
  // Each in a new process, or it would reuse the memory of the one before.
  const rows = crowds.map(({ name }, index) => {
    const args = [...process.execArgv, process.argv[1], "one-crowd", `${index}`];
    return [name, ...JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }))];
  });
  printTable(["Work", "Outcome", "Seconds", "Peak memory added, MB", "Peak threads"], rows);
}
