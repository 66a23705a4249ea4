import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { scratch } from "../sources/support.js";

/** Writes text as it is, and anything else as JSON or TOML. Gives the path. */
export function write(name, content, folder = scratch()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const written = (value) => (name.endsWith(".toml") ? stringify(value) : JSON.stringify(value, null, 2));
  writeFileSync(path, typeof content === "string" ? content : written(content));
  return path;
}

/** Gives this process a new home with these files, and moves into its folder `project`. */
export function enterHome(files) {
  const home = scratch();
  for (const name of ["XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "MCPSH_CLIENT"]) delete process.env[name];
  process.env.HOME = process.env.USERPROFILE = home;
  for (const [name, content] of Object.entries(files)) write(name, content, home);
  mkdirSync(join(home, "project"), { recursive: true });
  process.chdir(join(home, "project"));
  return home;
}
