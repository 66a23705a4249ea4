import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { cli, project } from "../e2e/harness.js";

export const probe = (extra = {}) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL("probe-server.mjs", import.meta.url))],
  ...extra,
});

export const isAlive = (pid) => {
  try {
    // A process whose parent has gone may stay a zombie where nothing reaps it.
    return !/^\s*Z/.test(execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }));
  } catch {
    return false;
  }
};

/** A user's home with `mcpsh` on the path and this config as their own. Its sessions end with the test. */
export function place(t, config: object = { mcpServers: { probe: probe() } }, variables = {}) {
  const { folder, env: base } = project();
  const bin = join(folder, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "mcpsh"), `#!/bin/sh\nexec '${process.execPath}' '${cli}' "$@"\n`);
  chmodSync(join(bin, "mcpsh"), 0o755);
  const configure = (value) => writeFileSync(join(folder, "config.json"), JSON.stringify(value));
  configure(config);
  const env = { ...base, HOME: folder, PATH: bin + delimiter + base.PATH, ...variables };
  // Detached, it has no terminal to ask on.
  const start = (script) => spawn("bash", ["--norc", "-c", script], { env, cwd: folder, detached: true });
  const bash = async (script, input: string | Buffer = "") => {
    const child = start(script);
    child.stdin.on("error", () => {}).end(input);
    const [bytes, stderr, [status]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { bytes, stdout: String(bytes), stderr, status };
  };
  /** What a script prints, which must succeed and have nothing to say on stderr. */
  const out = async (script) => {
    const { stdout, stderr, status } = await bash(script);
    if (status !== 0 || stderr !== "") throw new Error(`${script}\nended with ${status}: ${stdout}${stderr}`);
    return stdout;
  };
  const record = (name) => JSON.parse(readFileSync(join(env.MCPSH_HOME, "sessions", `${name}.json`), "utf8"));
  t.after(() => bash("mcpsh sessions stop --all"));
  return { folder, env, configure, start, bash, out, record };
}
