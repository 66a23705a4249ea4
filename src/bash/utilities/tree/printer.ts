import type { FsNode } from "../../fs/nodes.js";
import type { Maybe } from "../../runtime/maybe.js";
import { strftime } from "../date/strftime.js";
import { modeText } from "../shared/files/mode.js";
import type { TreeItem } from "./collect.js";
import type { TreeInvocation } from "./options.js";

const lines = {
  unicode: { branch: "├── ", lastBranch: "└── ", stem: "│\xa0\xa0 " },
  ascii: { branch: "|-- ", lastBranch: "`-- ", stem: "|   " },
};

export class TreePrinter {
  readonly newline: string;
  readonly write: (text: string) => Maybe<void>;
  private readonly invocation: TreeInvocation;
  private directories = 0;
  private files = 0;
  private size = 0;

  constructor(invocation: TreeInvocation) {
    const { options, io } = invocation;
    const file = options.o === undefined ? undefined : io.openOutput(options.o);
    this.invocation = invocation;
    this.newline = options.J && options.i ? "" : "\n";
    this.write = (text) => (file ? file.write(text, io.budget) : io.print(text));
  }

  async root(item: TreeItem, isLast: boolean): Promise<void> {
    // As in tree, an empty starting directory is not counted.
    if (item.children.length === 0) this.directories--;
    this.size += item.size;
    await (this.invocation.options.J ? this.json(item, "    ", isLast) : this.text(item, "", ""));
  }

  unreadable(path: string, exists: boolean, isLast: boolean): Maybe<void> {
    if (exists) this.files++;
    if (!this.invocation.options.J) return this.write(`${path}  [error opening dir]\n`);
    return this.write(`    ${JSON.stringify({ name: path, error: "error opening dir" })}${isLast ? "" : ","}\n`);
  }

  report(): Maybe<void> {
    const { options } = this.invocation;
    const { directories, files, size, newline } = this;
    if (options.J) {
      const report = { type: "report", size: options.du && size, directories, files: options.d ? undefined : files };
      return this.write(
        `${options.noreport ? "" : `,${options.i ? "" : "    "}${JSON.stringify(report)}`}${newline}]\n`,
      );
    }
    if (options.noreport) return;
    const used = options.du ? ` ${this.sizeText(size)}${options.h ? "" : " bytes"} used in ` : "";
    const fileCount = options.d ? "" : `, ${files} file${files === 1 ? "" : "s"}`;
    return this.write(`\n${used}${directories} director${directories === 1 ? "y" : "ies"}${fileCount}\n`);
  }

  private async text(item: TreeItem, prefix: string, indent: string): Promise<void> {
    const { options } = this.invocation;
    const { node, children } = item;
    const { branch, lastBranch, stem } = /^(us-)?ascii$/i.test(options.charset ?? "") ? lines.ascii : lines.unicode;
    const details = [
      options.p && modeText(node),
      (options.s || options.h || options.du) && this.sizeText(item.size),
      this.timeOf(node),
    ];
    const bracket = details.some(Boolean) ? `[${details.filter(Boolean).join(" ")}]  ` : "";
    const name = (options.f ? item.path : item.name) + (node.type === "symlink" ? ` -> ${node.target}` : "");
    const mark = item.isDirectory ? (options.d ? "" : "/") : node.type === "file" && node.mode & 0o111 ? "*" : "";
    this.count(item);
    await this.write(`${options.i ? "" : prefix}${bracket}${name}${options.F ? mark : ""}\n`);
    for (const [index, child] of children.entries()) {
      const isLast = index === children.length - 1;
      await this.text(child, indent + (isLast ? lastBranch : branch), indent + (isLast ? "    " : stem));
    }
  }

  private async json(item: TreeItem, depth: string, isLast: boolean): Promise<void> {
    const { options } = this.invocation;
    const { node, children } = item;
    const indent = options.i ? "" : depth;
    const fields = JSON.stringify({
      type: node.type === "symlink" ? "link" : node.type,
      name: options.f ? item.path : item.name,
      target: node.type === "symlink" ? node.target : undefined,
      mode: options.p && node.mode.toString(8).padStart(4, "0"),
      prot: options.p && modeText(node),
      size: options.h ? this.sizeText(item.size).trim() : (options.s || options.du) && item.size,
      time: this.timeOf(node),
    });
    this.count(item);
    const end = (isLast ? "" : ",") + this.newline;
    if (children.length === 0) return this.write(indent + fields + end);
    await this.write(`${indent}${fields.slice(0, -1)},"contents":[${this.newline}`);
    for (const [index, child] of children.entries())
      await this.json(child, `${depth}    `, index === children.length - 1);
    await this.write(`${indent}]}${end}`);
  }

  private count({ isDirectory }: TreeItem): void {
    if (isDirectory) this.directories++;
    else this.files++;
  }

  private timeOf({ mtime }: FsNode): string | undefined {
    const { options, io } = this.invocation;
    const isRecent = mtime <= Date.now() + 1 && Date.now() - mtime < 183 * 86_400_000;
    const format = options.timefmt ?? (options.D && (isRecent ? "%b %e %H:%M" : "%b %e  %Y"));
    return format && strftime(format, mtime, io.process.getEnv("TZ"));
  }

  /** Rounded to the nearest, where `ls` rounds up. */
  private sizeText(size: number): string {
    if (!this.invocation.options.h) return String(size).padStart(11);
    const power = size < 1024 ? 0 : Math.floor(Math.log2(size) / 10);
    const scaled = size / 1024 ** power;
    return (power === 0 ? String(size) : scaled.toFixed(scaled < 10 ? 1 : 0) + "KMG"[power - 1]).padStart(4);
  }
}
