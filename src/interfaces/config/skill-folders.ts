import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { compareText } from "../../bash/text/text.js";
import type { SideFile } from "../../tools/protocol/skill.js";

const maxDepth = 6;
/** So that a skill at the top of a large repository costs little. */
const maxEntries = 5000;
const neverSkills = /^(\.git|\.venv|node_modules|__pycache__|__MACOSX)$/;
/** A `SKILL.md` in one of a skill's own such folders is a sample. */
const sideFolders = /^(assets|examples?|references?|scripts|templates?|tests?)$/i;

export function isSkillPage(name: string): boolean {
  return name.toLowerCase() === "skill.md";
}

/** Each `SKILL.md` in and below a folder, the nearest first. Links are followed, since installers make them. */
export function findSkillPages(root: string, onError: (path: string, error: unknown) => void): string[] {
  const pages: string[] = [];
  const seen = new Set<string>();
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    try {
      const real = realpathSync(path);
      if (seen.has(real)) continue;
      seen.add(real);
      const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
      const page = entries.find(({ name }) => isSkillPage(name));
      if (page) pages.push(join(path, page.name));
      for (const entry of depth < maxDepth ? entries : []) {
        if (neverSkills.test(entry.name) || (page && sideFolders.test(entry.name))) continue;
        const below = join(path, entry.name);
        if ((entry.isSymbolicLink() ? targetOf(below) : entry)?.isDirectory())
          folders.push({ path: below, depth: depth + 1 });
      }
    } catch (error) {
      onError(path, error);
    }
  }
  return pages;
}

/** Hidden files, such as `.env`, and links that lead out of the folder are left on the host. */
export async function listSideFiles(folder: string): Promise<SideFile[]> {
  const root = await realpath(folder).catch(() => folder);
  const isOwn = (real: string): boolean => real.startsWith(root + sep) && !real.slice(root.length).includes(`${sep}.`);
  const files: SideFile[] = [];
  const paths = await namesIn(root, "");
  for (const [index, path] of paths.entries()) {
    if (index >= maxEntries) break;
    const real = await realpath(join(root, path)).catch(() => "");
    const found = isOwn(real) ? await stat(real).catch(() => undefined) : undefined;
    if (found?.isFile() && !isSkillPage(path))
      files.push({ path, size: found.size, read: (signal) => readFile(real, { signal }) });
    // A link to a folder could lead in a circle.
    else if (found?.isDirectory() && real === join(root, path))
      for (const name of await namesIn(real, `${path}/`)) paths.push(name);
  }
  return files;
}

async function namesIn(folder: string, prefix: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => !name.startsWith(".") && !neverSkills.test(name)).map((name) => prefix + name);
}

function targetOf(link: string): Stats | undefined {
  try {
    return statSync(link);
  } catch {
    return undefined;
  }
}
