// This shell beside just-bash and real bash. Outputs are compared before anything is timed.
// `--chart FILE` also draws the result; an operand picks the workloads whose names contain it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createShell } from "mcpsh";
import { barChart } from "./chart.js";
import { justBash, realBash } from "./rivals.js";
import { printTable } from "./shared-catalogs.js";
import { geometricMean, race, shown } from "./timing.js";
import { inputFiles, moreWorkloads, type Workload, workloads } from "./workloads.js";

const { values, positionals } = parseArgs({ options: { chart: { type: "string" } }, allowPositionals: true });
const files = inputFiles();
const shell = await createShell({ files });
const rival = await justBash(files);
const bash = realBash(files);

async function measure({ name, script }: Workload) {
  const expected = bash.run(script);
  assert.equal((await shell.run(script)).stdout, expected, name);
  const rivalIsRight = (await rival(script)) === expected;
  // One after the other, so that neither engine collects the other's garbage.
  const [ours] = await race([() => shell.run(script)]);
  const [theirs] = await race([() => rival(script)]);
  return { name, ours, theirs, real: bash.time(script), rivalIsRight };
}

async function report(chosen: Workload[], withMean: boolean) {
  const results = [];
  for (const workload of chosen.filter(({ name }) => name.includes(positionals[0] ?? "")))
    results.push(await measure(workload));
  const rows = results.map(({ name, ours, theirs, real, rivalIsRight }) => [
    name,
    shown(ours),
    shown(theirs) + (rivalIsRight ? "" : " (other output)"),
    shown(real),
    shown(theirs / ours),
    shown(real / ours),
  ]);
  const means = (["theirs", "real"] as const).map((key) =>
    geometricMean(results.map((result) => result[key] / result.ours)),
  );
  if (withMean) rows.push(["**Geometric mean**", "", "", "", ...means.map((mean) => `**${shown(mean)}**`)]);
  printTable(["Workload", "mcpsh, ms", "just-bash, ms", "bash, ms", "Times just-bash", "Times bash"], rows);
  return results;
}

const results = await report(workloads, true);
await report(moreWorkloads, false);
if (values.chart) {
  const bars = results.map(({ name, ours, theirs, real }) => ({ label: name, ratios: [theirs / ours, real / ours] }));
  writeFileSync(values.chart, barChart("How many times faster mcpsh is", ["than just-bash", "than bash"], bars));
}
await shell.close();
