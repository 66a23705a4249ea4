import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import type { FileSystem } from "../../bash/fs/file-system.js";
import { descendants } from "../../bash/fs/nodes.js";
import { home } from "../../bash/fs/paths.js";
import { escapeUnseen, shortList } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";

/**
 * For a session that ends with its script: a file that was written and never read was probably meant for the host.
 * `keepsHome`: the home directory is stored.
 */
export function unreadFilesNotice(fs: FileSystem, keepsHome: boolean): string {
  const paths = [...descendants(fs.makeDirectories("/"), "/")]
    .filter(([path, node]) => node.type === "file" && !node.wasRead && !path.startsWith("/skills/"))
    .map(([path]) => path)
    .filter((path) => !(keepsHome && path.startsWith(`${home}/`)))
    .map((path) => escapeUnseen(path.replace(`${home}/`, "")));
  if (paths.length === 0) return "";
  const fate = paths.length > 1 ? "were virtual files, and are gone" : "was a virtual file, and is gone";
  return `mcpsh: ${shortList(paths, 3)} ${fate}. To save on the host, add --mount .:rw, or redirect mcpsh's own output.\n`;
}

/** For a script that could not find a file which is on the host, as the user most likely meant that one. */
export async function hostFileHint(stderr: string): Promise<string> {
  const { missingPaths } = await import("../library/answer/missing-files.js");
  const path = missingPaths(stderr).find((each) => !each.startsWith("..") && existsSync(each));
  if (path === undefined) return "";
  const folder = isAbsolute(path) ? quoteIfNeeded(dirname(path)) : ".";
  return escapeUnseen(`mcpsh: ${path} is on the host, and files here are virtual. To read it, add --mount ${folder}\n`);
}
