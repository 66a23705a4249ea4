import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Installs a program from Debian if it can. Gives the reason to skip a test, or false. */
export function needDebian(program: string): string | false {
  const isThere = () => spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;
  if (!isThere() && process.getuid?.() === 0) {
    const apt = "apt-get -qq -o DPkg::Lock::Timeout=120";
    const script = `${apt} update && DEBIAN_FRONTEND=noninteractive ${apt} install --yes --no-install-recommends "$0"`;
    spawnSync("sh", ["-c", script, program]);
  }
  return !isThere() && `${program} is not installed`;
}

/** Installs packages under .cache, and gives the folder of their programs. */
export function fromNpm(name: string, packages: string[]): string {
  const folder = resolve(".cache", name);
  const done = join(folder, `${packages.join("+").replaceAll("/", "-")}.installed`);
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), '{ "private": true }');
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...packages], { cwd: folder });
    writeFileSync(done, "");
  }
  return join(folder, "node_modules/.bin");
}
