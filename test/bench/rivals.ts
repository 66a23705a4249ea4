import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { quantile } from "./shared-catalogs.js";

const justBashVersion = "3.6.0";
const installed = resolve(".cache/bench");

/** just-bash is installed on demand. It runs with its limits raised and `defenseInDepth` off. */
export async function justBash(files: Record<string, string>) {
  const folder = join(installed, "node_modules/just-bash");
  if (!existsSync(folder)) {
    mkdirSync(installed, { recursive: true });
    execSync(`npm install --prefix . --ignore-scripts --omit=optional just-bash@${justBashVersion}`, {
      cwd: installed,
      stdio: ["ignore", 2, 2],
    });
  }
  const { main } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { Bash } = await import(pathToFileURL(join(folder, main)).href);
  const limits =
    "CommandCount LoopIterations AwkIterations SedIterations JqIterations QueryElements WorkUnits ArrayElements StringLength OutputSize";
  const bash = new Bash({
    cwd: "/data",
    files: Object.fromEntries(Object.entries(files).map(([name, content]) => [`/data/${name}`, content])),
    executionLimits: Object.fromEntries(limits.split(" ").map((name) => [`max${name}`, 1e9])),
    defenseInDepth: false,
  });
  return async (script: string): Promise<string> => (await bash.exec(script)).stdout;
}

/** Real bash with the GNU tools, mawk, and the jq in MCPSH_GNU_BIN. It times itself, so starting it costs it nothing. */
export function realBash(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), "mcpsh-bench-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  mkdirSync(join(cwd, ".bin"));
  const tools = { awk: "/usr/bin/mawk", jq: join(process.env.MCPSH_GNU_BIN ?? "/usr/bin", "jq") };
  for (const [name, path] of Object.entries(tools)) if (existsSync(path)) symlinkSync(path, join(cwd, ".bin", name));
  const env = { PATH: `${cwd}/.bin:/usr/bin:/bin`, LC_ALL: "C.UTF-8" };
  const run = (script: string) => execFileSync("bash", ["--norc", "-c", script], { cwd, env, encoding: "utf8" });
  const time = (script: string) => {
    // Output goes to a file: GNU grep stops at the first match when it writes to /dev/null.
    const rounds = `work() { ${script}; }; exec 3>.out; end=$((\${EPOCHREALTIME/./} + 500000))
      for ((round = 0; round < 5 || (round < 500 && \${EPOCHREALTIME/./} < end); round++)); do
        from=$EPOCHREALTIME; work >&3; to=$EPOCHREALTIME; echo $((\${to/./} - \${from/./}))
      done`;
    return quantile(run(rounds).trim().split("\n").map(Number), 0.5) / 1000;
  };
  return { run, time };
}
