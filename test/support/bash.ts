import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** The folder in MCPSH_GNU_BIN comes first, for gawk and jq 1.8 where the system has others. */
const path = [process.env.MCPSH_GNU_BIN, "/usr/bin", "/bin"].filter(Boolean).join(delimiter);

/** Runs a script in real bash, in an empty folder. */
export function runInBash(script: string) {
  const cwd = mkdtempSync(join(tmpdir(), "mcpsh-bash-"));
  try {
    const { stdout, status } = spawnSync("bash", ["-c", script], {
      cwd,
      env: { PATH: path, HOME: cwd, LC_ALL: "C.UTF-8", TZ: "UTC" },
      stdio: ["ignore", "pipe", "ignore"],
      encoding: "utf8",
      timeout: 20_000,
      maxBuffer: 64 * 1024 * 1024,
    });
    return { stdout, status };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
