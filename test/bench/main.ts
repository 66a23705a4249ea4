// Usage: npm run bench [-- NAME [ARG]...]. Each benchmark runs in its own process and prints Markdown.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cpus } from "node:os";

const data = process.env.MCPSH_BENCH_DATA ?? "../shared";
const standalone = [
  "engines",
  "calls",
  "sessions",
  "results",
  "interfaces",
  "limits",
  "scaling",
  "data-commands",
  "crowd",
  "jq",
  "formats",
  "mounts",
];
const needingData = ["tokens", "search", "tasks", "gateway"];
const [only, ...args] = process.argv.slice(2);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
for (const name of only ? [only] : [...standalone, ...needingData]) {
  console.log(`## ${name}\n`);
  const operands = needingData.includes(name) && args.length === 0 ? [data] : args;
  if (operands[0] === data && !existsSync(data)) {
    console.log("Skipped: set MCPSH_BENCH_DATA to a folder with catalogs/ and search/.\n");
    continue;
  }
  // The standalone ones measure the built package, whose workers must not be sent to the source.
  const flags = [
    "--expose-gc",
    "--import",
    [...standalone, "soak"].includes(name) ? "tsx" : "./test/support/register.mjs",
  ];
  if (
    spawnSync(process.execPath, [...flags, `test/bench/${name}.ts`, ...operands], { stdio: "inherit" }).status !== 0
  ) {
    process.exitCode = 1;
  }
}
