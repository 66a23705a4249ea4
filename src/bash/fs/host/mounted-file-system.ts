import type { Budget } from "../../runtime/budget.js";
import { shortList } from "../../text/prose.js";
import type { OpenForWriting } from "../descriptor.js";
import { FileError } from "../errors.js";
import { FileSystem, type Location } from "../file-system.js";
import type { DirectoryNode, FileNode, FsNode } from "../nodes.js";
import { baseName, isWithin, resolvePath } from "../paths.js";
import { HostEntry, type MetadataChange } from "./entry.js";
import { HostFile, type HostFiles } from "./file.js";
import { HostFolder, type Mount } from "./folder.js";
import { type Backing, OverlayDirectory } from "./overlay.js";
import { HostDirectory, type HostNode, HostTree } from "./tree.js";

/**
 * A session's files with host folders laid over them. The files underneath never hold a host node,
 * so snapshots and stores, which work on those, can neither read nor write the host.
 */
export class MountedFileSystem extends FileSystem {
  override readonly hasMounts = true;
  private readonly own: FileSystem;
  private readonly trees: HostTree[];
  private readonly shared: HostFiles;
  private readonly places: string[];
  /** Set when a missing path outside the mounts was asked for, so that the run can end with a notice of the mounts. */
  private hasMissed = false;

  /** `keptVirtual` are the directories that a mount above them must not hide. */
  constructor(own: FileSystem, mounts: readonly Mount[], keptVirtual: readonly string[]) {
    const root = new OverlayDirectory(virtualBacking(own, "/"));
    super(own.limits, root);
    this.own = own;
    this.shared = { limits: own.limits, unpublished: new Set(), lost: new WeakMap() };
    this.trees = mounts.map((mount) => new HostTree(new HostFolder(mount, mounts), this.shared));
    this.places = mounts.flatMap(({ at }) => at);
    for (const path of keptVirtual) {
      if (this.isMounted(path)) this.overlayAt(root, path).backing = virtualBacking(own, path);
    }
    for (const tree of this.trees) {
      const backing = { find: () => tree.root, make: () => tree.root, refresh: () => tree.refreshedRoot() };
      for (const path of tree.folder.mount.at) this.overlayAt(root, path).backing = backing;
    }
  }

  override get size(): number {
    return this.own.size;
  }

  override get free(): number {
    return this.own.free;
  }

  override use(size: number, growing?: FileNode): void {
    this.own.use(size, growing);
  }

  override writeFile(path: string, content: string, cwd = "/"): FileNode {
    const file = this.hostFile(path, cwd);
    if (!file) return super.writeFile(path, content, cwd);
    file.replace(content);
    return file;
  }

  override writeMounted(path: string, content: string, cwd: string, budget: Budget): Promise<FileNode> | undefined {
    return this.hostFile(path, cwd)?.replaceInPieces(content, budget);
  }

  override openFile(path: string, cwd = "/"): FileNode {
    const file = super.openFile(path, cwd);
    if (file instanceof HostFile) file.checkWritable();
    return file;
  }

  override isOnHost(path: string): boolean {
    return hostParent(this.locate(path, "/", true)) !== undefined;
  }

  override isReadOnly(path: string, cwd: string): boolean {
    const node = this.find(path, cwd);
    const real = node instanceof OverlayDirectory ? node.backing.find() : node;
    return real instanceof HostEntry && !real.folder.mount.writable;
  }

  override openMounted(path: string, cwd: string, append: boolean, budget: Budget): OpenForWriting | undefined {
    return this.hostFile(path, cwd)?.openForWriting(append, budget.root);
  }

  override setContent(file: FileNode, content: string): void {
    if (file instanceof HostFile) file.replace(content);
    else this.own.setContent(file, content);
  }

  override setMetadata(node: FsNode, change: MetadataChange): void {
    const real = node instanceof OverlayDirectory ? node.backing.make() : node;
    if (real instanceof HostEntry) real.setMetadata(change);
    else this.own.setMetadata(real, change);
  }

  override remove(path: string, cwd = "/"): void {
    const location = this.locateRemovable(path, cwd);
    const parent = hostParent(location);
    if (parent) parent.tree.remove(location.node as HostNode);
    else super.remove(path, cwd);
  }

  override rename(from: string, to: string, cwd = "/"): void {
    const source = this.locateRemovable(from, cwd);
    const target = this.locate(to, cwd, false);
    if (target.node instanceof OverlayDirectory) throw new FileError("EBUSY", to);
    const [origin, destination] = [hostParent(source), hostParent(target)];
    if (!origin && !destination) {
      super.rename(from, to, cwd);
      return;
    }
    if (origin && !origin.folder.mount.writable) throw new FileError("EROFS", from);
    if (source.node.type !== "directory" && to.endsWith("/")) throw new FileError("ENOTDIR", to);
    if (!destination || origin?.tree !== destination.tree) throw new FileError("EXDEV", to);
    if (target.parents.includes(source.node as DirectoryNode)) throw new FileError("EINVAL", to);
    if (target.node?.type === "directory" && target.node !== source.node && target.node.entries.size > 0) {
      throw new FileError(source.node.type === "directory" ? "ENOTEMPTY" : "EISDIR", to);
    }
    if (target.node === source.node) return;
    destination.tree.rename(source.node as HostNode, destination.path, target.names.at(-1) as string);
  }

  override beforeToolCall(json: () => string): void {
    for (const { folder } of this.trees) folder.changes++;
    const open = [...this.shared.unpublished].filter((file) => !file.withheld);
    const text = open.length > 0 ? json() : "";
    for (const file of open) if (namesFile(text, baseName(file.path))) file.publish();
  }

  override endRun(run: Budget): string[] {
    for (const file of [...this.shared.unpublished]) if (file.run === run) file.settle();
    for (const tree of this.trees) tree.release(run);
    const lost = [...(this.shared.lost.get(run) ?? [])];
    const notices = lost.length > 4 ? [...lost.slice(0, 3), `So were ${lost.length - 3} more host files.`] : lost;
    if (this.hasMissed) notices.push(`of the host's files, only those in ${shortList(this.places, 3)} can be reached.`);
    this.hasMissed = false;
    return notices;
  }

  protected override missing(path: string, cwd: string): FileError {
    const absolute = resolvePath(cwd, path);
    const tree = this.trees.find(({ folder }) => folder.mount.at.some((at) => isWithin(absolute, at)));
    this.hasMissed ||= !tree;
    return new FileError(tree?.folder.lookupError?.code === "EACCES" ? "EACCES" : "ENOENT", path);
  }

  protected override locateRemovable(path: string, cwd: string): Location & { node: FsNode } {
    const location = super.locateRemovable(path, cwd);
    if (location.node instanceof OverlayDirectory) throw new FileError("EBUSY", path);
    return location;
  }

  protected override attach<T extends FsNode>(location: Location, node: T): T {
    const parent = hostParent(location);
    if (!parent) return super.attach(location, node);
    return parent.tree.create(parent.path, location.names.at(-1) as string, node) as T;
  }

  protected override setEntry(location: Location, node: FsNode | undefined): void {
    super.setEntry({ ...location, parents: [realParent(location)] }, node);
  }

  private isMounted(path: string): boolean {
    return this.places.some((place) => isWithin(path, place));
  }

  /** The file at a path in a mount, which need not exist yet. */
  private hostFile(path: string, cwd: string): HostFile | undefined {
    const location = this.locate(path, cwd, true);
    const { node } = location;
    if (node) return node instanceof HostFile ? node : undefined;
    const parent = path.endsWith("/") ? undefined : hostParent(location);
    return parent?.tree.newFile(parent.path, location.names.at(-1) as string);
  }

  private overlayAt(root: OverlayDirectory, path: string): OverlayDirectory {
    let overlay = root;
    let reached = "";
    for (const name of path.split("/").slice(1)) {
      reached += `/${name}`;
      const subdirectory =
        overlay.subdirectories.get(name) ?? new OverlayDirectory(backingBelow(overlay, name, this.own, reached));
      overlay.subdirectories.set(name, subdirectory);
      overlay = subdirectory;
    }
    return overlay;
  }
}

/** Whether a string in the JSON ends in the name, or holds a path to it, as a query or a command line may. */
function namesFile(json: string, name: string): boolean {
  const text = JSON.stringify(name).slice(1, -1);
  for (let at = json.indexOf(text, 1); at > 0; at = json.indexOf(text, at + 1)) {
    const before = json.charAt(at - 1);
    const rest = json.slice(at + text.length, at + text.length + 2);
    const endsValue = /^"[^:]?$/.test(rest) && /["/\\\s]/.test(before);
    if (endsValue || (before === "/" && /^[\s\\',;|&<>)?#]/.test(rest))) return true;
  }
  return false;
}

function virtualBacking(own: FileSystem, path: string): Backing {
  return { find: () => asDirectory(own.find(path)), make: () => own.makeDirectories(path) };
}

/** The backing of an overlay inside another, which is on the host or virtual as its parent is. */
function backingBelow(parent: OverlayDirectory, name: string, own: FileSystem, path: string): Backing {
  const find = (): DirectoryNode | undefined => asDirectory(parent.backing.find()?.entries.get(name));
  const make = (): DirectoryNode => {
    const above = parent.backing.make();
    if (!(above instanceof HostDirectory)) return own.makeDirectories(path);
    return find() ?? (above.tree.create(above.path, name, above) as HostDirectory);
  };
  return { find, make };
}

function asDirectory(node: FsNode | undefined): DirectoryNode | undefined {
  return node?.type === "directory" ? node : undefined;
}

function realParent({ parents }: Location): DirectoryNode {
  const parent = parents.at(-1) as DirectoryNode;
  return parent instanceof OverlayDirectory ? parent.backing.make() : parent;
}

function hostParent(location: Location): HostDirectory | undefined {
  const parent = realParent(location);
  return parent instanceof HostDirectory ? parent : undefined;
}
