// Runs the test files and folders named. With none, it runs all but the slow suites, which are those that a
// `test:NAME` script of package.json names. Node 20 cannot expand a glob for --test itself.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals: named } = parseArgs({
  options: { "test-reporter": { type: "string", default: "spec" } },
  allowPositionals: true,
});

function testsIn(path) {
  if (/\.m?[jt]s$/.test(path)) return [join(path)];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) =>
      entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : entry.name.endsWith(".test.ts"),
    )
    .flatMap((entry) => testsIn(join(path, entry.name)));
}

const slow = Object.entries(JSON.parse(readFileSync("package.json", "utf8")).scripts)
  .filter(([name]) => name.startsWith("test:"))
  .flatMap(([, command]) => command.match(/(?<=scripts\/test\.mjs .*)\btest\/\S+/g) ?? [])
  .flatMap(testsIn);
const files = named.length > 0 ? named.flatMap(testsIn) : testsIn("test").filter((file) => !slow.includes(file));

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
// Nor may they ask the developer for approvals, so they are parted from the terminal.
const detached = process.platform !== "win32" && Boolean(process.stdin.isTTY || process.stderr.isTTY);
const child = spawn(process.execPath, [...flags, ...files], {
  stdio: "inherit",
  detached,
  env: {
    ...process.env,
    MCPSH_CONFIG: undefined,
    MCPSH_SESSION: undefined,
    MCPSH_STARTUP: undefined,
    MCPSH_HOME: scratch,
  },
});
if (detached)
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => process.kill(-child.pid, name));
const [status] = await once(child, "exit");
rmSync(scratch, { recursive: true, force: true });
process.exit(status ?? 1);
