// yq and htmlq beside the real programs (in MCPSH_GNU_BIN) and just-bash. Outputs are compared first.
// Usage: npm run bench -- formats [--cpu] [MEGABYTES [NAME]]. --cpu counts processor time, for a busy machine.
// Above 10 MB only this shell runs, to show how it scales.
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { createShell } from "mcpsh";
import { justBash, realBash } from "./rivals.js";
import { printTable } from "./shared-catalogs.js";
import { shown } from "./timing.js";

const { values, positionals } = parseArgs({ options: { cpu: { type: "boolean" } }, allowPositionals: true });
const [megabytes = "5", only = ""] = positionals;
const size = Number(megabytes) * 1e6;
const hasRivals = size <= 1e7;

function rows(line: (row: { id: number; name: string; city: string; total: number }) => string) {
  const parts: string[] = [];
  for (let id = 0, length = 0; length < size; id++) {
    parts.push(
      line({
        id,
        name: `customer ${(id * 7919) % 100_003}`,
        city: ["Oslo", "Rome", "Lima"][id % 3],
        total: (id * 37) % 1000,
      }),
    );
    length += parts[id].length;
  }
  return parts.join("");
}

const inputs: Record<string, () => string> = {
  yaml: () =>
    `orders:\n${rows((r) => `  - id: ${r.id}\n    name: "${r.name}"\n    city: ${r.city} # home\n    total: ${r.total}\n    tags: [a, b]\n`)}`,
  json: () => `[${rows((r) => `${JSON.stringify(r)},\n`).slice(0, -2)}]`,
  csv: () => `id,name,city,total\n${rows((r) => `${r.id},"${r.name}, Ltd",${r.city},${r.total}\n`)}`,
  xml: () =>
    `<orders>\n${rows((r) => `<order id="${r.id}"><name>${r.name} &amp; co</name><city>${r.city}</city><total>${r.total}</total></order>\n`)}</orders>`,
  toml: () => rows((r) => `[orders.o${r.id}]\nname = "${r.name}"\ncity = "${r.city}"\ntotal = ${r.total}\n\n`),
  html: () =>
    `<body>${rows((r) => `<div class="order"><h2><a href="/o/${r.id}">${r.name}</a></h2><p>Sent to <b>${r.city}</b>, for ${r.total} in all.</p></div>\n`)}`,
};

const workloads = [
  ["YAML, filter", "yaml", `yq '.orders[] | select(.total > 990) | .name' in.yaml`],
  ["YAML to JSON", "yaml", "yq -o json . in.yaml"],
  ["YAML, edit", "yaml", `yq '.orders[5].city = "Bern"' in.yaml`],
  ["JSON to YAML", "json", "yq -p json -o yaml . in.json"],
  ["JSON to CSV", "json", "yq -p json -o csv . in.json"],
  ["CSV, filter", "csv", `yq -p csv -o json '[.[] | select(.city == "Rome")] | length' in.csv`],
  ["XML, filter", "xml", `yq -p xml -o yaml '.orders.order[] | select(.city == "Rome") | .name' in.xml`],
  ["TOML, count", "toml", "yq -p toml -o json '.orders | length' in.toml"],
  ["HTML, links", "html", "htmlq -a href 'div.order h2 a' < in.html"],
];

function clock() {
  const { user, system } = process.cpuUsage();
  return values.cpu ? (user + system) / 1000 : performance.now();
}

async function timed(run: () => Promise<string>) {
  const start = clock();
  const output = await run();
  return { output, ms: clock() - start };
}

/** It is stopped after 20 s of processor time: the real yq takes time by the square of a TOML file's size. */
function timedReal(command: string, files: Record<string, string>) {
  const setup = `PATH=${process.env.MCPSH_GNU_BIN}:$PATH TIMEFORMAT='%R %U %S'; ulimit -t 20; set -o pipefail`;
  const lines = realBash(files).run(`${setup}; { time ${command} | md5sum;} 2>&1; echo $?`).trimEnd().split("\n");
  const isLate = Number(lines.pop()) > 128;
  const [wall, user, system] = (lines.pop() as string).split(" ").map(Number);
  return { output: `${lines.at(-1)}\n`, ms: 1000 * (values.cpu ? user + system : wall), isLate };
}

const table = [];
for (const [name, format, command] of workloads.filter(([title]) => title.includes(only))) {
  const files = { [`in.${format}`]: inputs[format]() };
  const script = `set -o pipefail; ${command} | md5sum`;
  const shell = await createShell({ files, timeoutMs: 300_000 });
  const run = async () => (await shell.run(script)).text;
  // The first run starts the workers.
  const first = await timed(run);
  const ours = hasRivals ? await timed(run) : first;
  await shell.close();
  if (!hasRivals) {
    table.push([
      name,
      /^\w{32} +-\n$/.test(ours.output) ? shown(ours.ms) : ours.output.replaceAll("\n", " "),
      "",
      "",
      "",
      "",
    ]);
    continue;
  }
  const { isLate, ...real } = timedReal(command, files);
  if (!isLate) assert.equal(ours.output, real.output, name);
  const rival = format === "html" ? undefined : await justBash(files);
  const theirs = rival && (await timed(() => rival(script)));
  const theirTime = theirs ? shown(theirs.ms) + (theirs.output === ours.output ? "" : " (other output)") : "";
  const ratios = [theirs ? shown(theirs.ms / ours.ms) : "", (isLate ? "over " : "") + shown(real.ms / ours.ms)];
  table.push([name, shown(ours.ms), theirTime, (isLate ? "over " : "") + shown(real.ms), ...ratios]);
}
printTable(
  [`Workload, ${megabytes} MB`, "mcpsh, ms", "just-bash, ms", "Real program, ms", "Times just-bash", "Times real"],
  table,
);
console.log(
  `Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB${hasRivals ? ", with just-bash's" : ""}`,
);
