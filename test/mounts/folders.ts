import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { createShell } from "../../src/index.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mcpsh-mounts-")));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "f"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content as string);
  }
  return folder;
}

/** All that a folder holds, hidden files too. Links are not followed. */
export function contentsOf(folder, prefix = "") {
  const entries = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory())
      return [[`${prefix}${name}/`, ""], ...Object.entries(contentsOf(path, `${prefix}${name}/`))];
    return [[prefix + name, stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, "latin1")]];
  });
  return Object.fromEntries(entries);
}

/** A shell whose scripts start in a new writable mount. */
export async function mounted(files = {}, options = {}) {
  const folder = folderWith(files);
  const shell = await createShell({ mounts: [{ path: folder, writable: true }], ...options });
  await shell.run(`cd ${folder}`);
  return { folder, shell };
}
