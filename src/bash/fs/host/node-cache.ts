import { isWithin } from "../paths.js";

const minKeptNodes = 20_000;

/**
 * The nodes of a mount by path. Commands tell that two paths are one file by comparing nodes, so a path keeps its node
 * for as long as anything holds it. To bound a large walk, those that `mayDrop` are held only weakly after a while.
 */
export class NodeCache<T extends { path: string }> {
  private readonly kept = new Map<string, T>();
  private readonly dropped = new Map<string, WeakRef<T>>();
  private maxKept = minKeptNodes;
  private readonly mayDrop: (node: T) => boolean;

  constructor(mayDrop: (node: T) => boolean) {
    this.mayDrop = mayDrop;
  }

  get(path: string): T | undefined {
    const dropped = this.dropped.get(path)?.deref();
    return dropped ? this.add(dropped) : this.kept.get(path);
  }

  add<Node extends T>(node: Node): Node {
    if (this.kept.size > this.maxKept) this.dropUnused();
    this.dropped.delete(node.path);
    this.kept.set(node.path, node);
    return node;
  }

  delete(path: string): void {
    this.kept.delete(path);
    this.dropped.delete(path);
  }

  /** The node at this path and those below it. */
  within(path: string): T[] {
    const dropped = [...this.dropped].flatMap(([at, node]) => (isWithin(at, path) && node.deref()) || []);
    return [...this.kept.values()].filter((node) => isWithin(node.path, path)).concat(dropped);
  }

  /** Forgets all but the nodes that pass. */
  retain(passes: (node: T) => boolean): void {
    for (const [path, node] of this.kept) if (!passes(node)) this.kept.delete(path);
    this.dropped.clear();
    this.maxKept = minKeptNodes;
  }

  private dropUnused(): void {
    for (const [path, node] of this.dropped) if (!node.deref()) this.dropped.delete(path);
    for (const [path, node] of this.kept) {
      if (!this.mayDrop(node)) continue;
      this.kept.delete(path);
      this.dropped.set(path, new WeakRef(node));
    }
    this.maxKept = minKeptNodes + 2 * this.kept.size;
  }
}
