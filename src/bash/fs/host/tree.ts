import {
  type Dirent,
  mkdirSync,
  type PathLike,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { sep } from "node:path";
import type { Budget } from "../../runtime/budget.js";
import { fromByteString } from "../../text/text.js";
import { maxPathLength } from "../file-system.js";
import type { DirectoryNode, FsNode } from "../nodes.js";
import { isWithin } from "../paths.js";
import { draftName } from "./draft.js";
import { HostDevice, HostEntry, HostLink } from "./entry.js";
import { HostFile, type HostFiles } from "./file.js";
import { type HostFolder, splitPath } from "./folder.js";
import { LiveEntries } from "./live-entries.js";
import { NodeCache } from "./node-cache.js";
import { closeDirectories, hostPath } from "./open-directories.js";
import { HostReader } from "./reader.js";

export type HostNode = HostFile | HostDirectory | HostLink | HostDevice;

/** Names that the host would read as another directory or, on Windows, as a data stream. */
const unsafeName = process.platform === "win32" ? /[\0/\\:]|[. ]$|^$/ : /[\0/]|^\.{0,2}$/;

export class HostDirectory extends HostEntry implements DirectoryNode {
  readonly type = "directory";
  readonly tree: HostTree;
  readonly entries = new LiveEntries(
    (name) => this.tree.find(this.path, name),
    () => this.list(),
    (name) => this.listedFile(name),
  );
  /** The regular files of the last listing that no walk has taken yet, and `folder.changes` at that time. */
  private listing: { files: Set<string>; changes: number } | undefined;

  constructor(tree: HostTree, path: string, stats: Stats | undefined) {
    super(tree.folder, path, stats);
    this.tree = tree;
  }

  get linkCount(): number {
    return this.stats?.nlink ?? 2;
  }

  private list(): string[] {
    const files = new Set<string>();
    const names = this.tree.names(this.path, files);
    this.listing = { files, changes: this.folder.changes };
    return names;
  }

  /** Saves a call to the host for each file. Once the script has changed the mount, the listing may be out of date. */
  private listedFile(name: string): HostNode | undefined {
    const isListed = this.listing?.changes === this.folder.changes && this.listing.files.delete(name);
    return isListed ? this.tree.listedFile(this.path, name) : undefined;
  }
}

/** One session's view of a mounted folder. Every look-up asks the host, and gives the same node for the same path. */
export class HostTree {
  readonly folder: HostFolder;
  private readonly shared: HostFiles;
  readonly root: HostDirectory;
  private readonly nodes = new NodeCache<HostNode>((node) => node.type === "file" && !node.taints && !isInUse(node));

  constructor(folder: HostFolder, shared: HostFiles) {
    this.folder = folder;
    this.shared = shared;
    this.root = new HostDirectory(this, "", undefined);
  }

  /** The folder's own mode and time are not looked up on the way to its contents. */
  refreshedRoot(): HostDirectory {
    this.root.stats = this.folder.statsOf("", ".");
    return this.root;
  }

  find(directory: string, name: string): HostNode | undefined {
    if (unsafeName.test(name) || draftName.test(name)) return undefined;
    const path = `${directory}/${name}`;
    const known = this.nodes.get(path);
    const stats = this.folder.statsOf(directory, name);
    const isDrafted = known instanceof HostFile && known.draft;
    if (!stats && !isDrafted) return undefined;
    const node = known && (!stats || known.type === typeOf(stats)) ? known : this.nodes.add(this.nodeOf(path, stats));
    node.stats = stats;
    if (node.type === "symlink") node.target = this.targetOf(directory, name);
    return node;
  }

  /**
   * A node for a name that a listing showed to be a regular file, unless `find` already has one. Its stats are looked up
   * when first needed.
   */
  listedFile(directory: string, name: string): HostNode | undefined {
    const path = `${directory}/${name}`;
    if (unsafeName.test(name) || this.nodes.get(path)) return undefined;
    const file = new HostFile(this.folder, path, undefined, this.shared);
    file.isOnlyListed = true;
    return this.nodes.add(file);
  }

  /** It adds the names of the regular files to `files`. */
  names(directory: string, files: Set<string>): string[] {
    const names: string[] = [];
    for (const entry of this.folder.within(directory, directory, (nameIn) => readEntries(nameIn(".")))) {
      const name = fromByteString(typeof entry === "string" ? entry : entry.name);
      if (draftName.test(name)) continue;
      names.push(name);
      if (typeof entry !== "string" && entry.isFile()) files.add(name);
    }
    const drafted = [...this.shared.unpublished]
      .filter(({ folder, path }) => folder === this.folder && splitPath(path)[0] === directory)
      .map(({ path }) => splitPath(path)[1]);
    return drafted.length > 0 ? [...new Set([...names, ...drafted])] : names;
  }

  /** It is not on the host until something is written to it. */
  newFile(directory: string, name: string): HostFile {
    return this.nodes.add(new HostFile(this.folder, this.newPath(directory, name), undefined, this.shared));
  }

  /** Makes an empty file, a directory or a link like the model. */
  create(directory: string, name: string, model: FsNode): FsNode {
    const path = this.newPath(directory, name);
    if (model.type === "file") this.newFile(directory, name).replace("");
    else {
      this.folder.changing(path, (place) =>
        model.type === "symlink" ? symlinkSync(hostPath(this.hostTarget(path, model.target)), place) : mkdirSync(place),
      );
    }
    const made = this.find(directory, name);
    if (made?.type !== model.type) throw this.folder.error("ESTALE", path);
    return made;
  }

  remove(node: HostNode): void {
    this.folder.changing(node.path, () => {});
    if (node.type === "directory") {
      for (const child of node.entries.values()) this.remove(child as HostNode);
      this.folder.changing(node.path, (place) => rmdirSync(place));
      closeDirectories();
    } else if (node.stats) this.folder.changing(node.path, (place) => unlinkSync(place));
    this.forget(node);
  }

  rename(node: HostNode, directory: string, name: string): void {
    const [from, to] = [node.path, this.newPath(directory, name)];
    if (node.type === "file") {
      if (node.withheld) throw this.folder.error("EBUSY", from);
      node.publish();
    }
    this.folder.changing(from, (source) => this.folder.changing(to, (target) => renameSync(source, target)));
    const replaced = this.nodes.get(to);
    if (replaced) this.forget(replaced);
    if (node.type === "directory") closeDirectories();
    for (const each of node.type === "directory" ? this.nodes.within(from) : [node]) {
      this.nodes.delete(each.path);
      each.path = to + each.path.slice(from.length);
      this.nodes.add(each);
    }
  }

  /** Closes descriptors and drops cached nodes when a run ends. */
  release(run: Budget): void {
    HostReader.closeAll(this.folder);
    closeDirectories();
    this.nodes.retain((node) => {
      if (node.type === "file" && node.run === run) node.writers = 0;
      return isInUse(node);
    });
  }

  private newPath(directory: string, name: string): string {
    const path = `${directory}/${name}`;
    if (unsafeName.test(name) || draftName.test(name)) throw this.folder.error("EINVAL", path);
    if (path.length > maxPathLength) throw this.folder.error("ENAMETOOLONG", path);
    return path;
  }

  /** A link to a host path in this folder leads to where scripts see that path. */
  private targetOf(directory: string, name: string): string {
    const { root, at } = this.folder.mount;
    const read = this.folder.within(directory, `${directory}/${name}`, (nameIn) =>
      readlinkSync(nameIn(name), "latin1"),
    );
    const target = fromByteString(read);
    return isWithin(target, root, sep) && !at.includes(root) ? at[0] + target.slice(root.length) : target;
  }

  /** Host programs follow links too, so a script's link must stay inside wherever it is later moved. */
  private hostTarget(path: string, target: string): string {
    const { root, at } = this.folder.mount;
    const place = at.find((folder) => isWithin(target, folder));
    const leaves = target.split("/").some((name) => name !== "" && name !== "." && unsafeName.test(name));
    if (leaves || (target.startsWith("/") && !place)) throw this.folder.error("ELINKOUT", path);
    return place ? root + target.slice(place.length) : target;
  }

  private nodeOf(path: string, stats: Stats | undefined): HostNode {
    const type = stats ? typeOf(stats) : "file";
    if (type === "file") return new HostFile(this.folder, path, stats, this.shared);
    if (type === "directory") return new HostDirectory(this, path, stats);
    return new (type === "symlink" ? HostLink : HostDevice)(this.folder, path, stats);
  }

  private forget(node: HostNode): void {
    this.nodes.delete(node.path);
    if (node.type !== "file") return;
    node.discard();
    node.linked = false;
  }
}

/** Where a file system gives no types, Node looks each name up, which fails for one that is not ASCII or has just gone. */
function readEntries(place: PathLike): Dirent[] | string[] {
  try {
    return readdirSync(place, { encoding: "latin1", withFileTypes: true });
  } catch {
    return readdirSync(place, "latin1");
  }
}

function typeOf(stats: Stats): FsNode["type"] {
  if (stats.isFile()) return "file";
  return stats.isDirectory() ? "directory" : stats.isSymbolicLink() ? "symlink" : "device";
}

function isInUse(node: HostNode): boolean {
  return node.type === "file" && (node.writers > 0 || node.draft !== undefined);
}
