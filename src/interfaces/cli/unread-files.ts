import type { FileSystem } from "../../bash/fs/file-system.js";
import { descendants } from "../../bash/fs/nodes.js";
import { home } from "../../bash/fs/paths.js";
import { escapeUnseen, shortList } from "../../bash/text/prose.js";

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
