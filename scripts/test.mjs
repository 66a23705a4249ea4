// Runs the test files named, or all of them. Node 20 cannot expand a glob for --test itself.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals: named } = parseArgs({
  options: { "test-reporter": { type: "string", default: "spec" } },
  allowPositionals: true,
});
const all = readdirSync("test", { recursive: true })
  .filter((name) => name.endsWith(".test.ts") && !name.includes("node_modules"))
  .map((name) => join("test", name));

// Tests must neither read the developer's own config nor fill their cache.
const scratch = mkdtempSync(join(tmpdir(), "mcpsh-test-"));
const flags = [
  "--import",
  "./test/support/register.mjs",
  "--test",
  "--test-concurrency=2",
  "--test-timeout=240000",
  `--test-reporter=${values["test-reporter"]}`,
];
const { status } = spawnSync(process.execPath, [...flags, ...(named.length > 0 ? named : all)], {
  stdio: "inherit",
  env: { ...process.env, MCPSH_CONFIG: undefined, MCPSH_HOME: scratch },
});
rmSync(scratch, { recursive: true, force: true });
process.exit(status ?? 1);
