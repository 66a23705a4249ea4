import type { Context } from "../../command/context.js";
import { type FsNode, timestamp } from "../../fs/nodes.js";
import { each } from "../../runtime/maybe.js";
import { strftime } from "../date/strftime.js";
import { diskUsageOf, humanSize, inodeOf, linkCountOf, owner, sizeInBlocks } from "../shared/files/metadata.js";
import { modeText } from "../shared/files/mode.js";
import { parseChoice } from "../shared/flag-values.js";
import { isLong, type Listed, type LsOptions } from "./options.js";

const halfYearMs = 15_778_476_000;
const lineWidth = 80;

/** The format for old files, then that for recent ones if it differs. */
const timeStyles = {
  "full-iso": "%F %T.%N %z",
  "long-iso": "%F %R",
  iso: "%F \n%m-%d %R",
  locale: "%b %e  %Y\n%b %e %R",
};

type Column = (entry: Listed) => string;

/** Prints entries as the options ask. */
export class LsPrinter {
  private readonly io: Context;
  private readonly options: LsOptions;
  private readonly showBlocks: (bytes: number) => string;
  /** What comes before the name, aligned to the right. */
  private readonly columns: Column[];

  constructor(io: Context, options: LsOptions) {
    this.io = io;
    this.options = options;
    const sizeStyle = (usual: string): ((bytes: number) => string) =>
      options.humanReadable ? humanSize : sizeInBlocks(options.blockSize ?? usual);
    this.showBlocks = sizeStyle("1K");
    this.columns = [];
    if (options.inode) this.columns.push(({ node }) => String(inodeOf(node)));
    if (options.size) this.columns.push(({ node }) => this.showBlocks(diskUsageOf(node)));
    if (!isLong(options)) return;
    const user: Column = () => (options.numericUidGid ? String(owner.id) : owner.name);
    const showSize = sizeStyle("1");
    this.columns.push(
      ({ node }) => modeText(node),
      ({ node }) => String(linkCountOf(node)),
      ...(options.g ? [] : [user]),
      ...(options.o || options.noGroup ? [] : [user]),
      ({ size }) => showSize(size),
    );
  }

  async print(entries: Listed[], isDirectory: boolean): Promise<void> {
    const { io, options, columns } = this;
    const widths = columns.map(() => 0);
    let total = 0;
    if (columns.length > 0) {
      await each(entries, (entry) => {
        if (isLong(options) || options.size) io.deriveFrom(entry.node);
        total += diskUsageOf(entry.node);
        for (const [at, column] of columns.entries()) widths[at] = Math.max(widths[at] ?? 0, column(entry).length);
        return io.budget.spend(256);
      });
    }
    if (isDirectory && (isLong(options) || options.size)) await io.print(`total ${this.showBlocks(total)}\n`);
    const describe = isLong(options) ? this.longName() : (entry: Listed): string => this.marked(entry.name, entry.node);
    const line: Column = (entry) =>
      columns.map((column, at) => `${column(entry).padStart(widths[at] ?? 0)} `).join("") + describe(entry);
    await (options.m && !isLong(options)
      ? this.printWithCommas(entries, line)
      : each(entries, (entry) => io.print(`${line(entry)}\n`)));
  }

  private async printWithCommas(entries: Listed[], line: Column): Promise<void> {
    let position = 0;
    await each(entries, (entry, index) => {
      const text = line(entry);
      const fits = position + text.length + 2 < lineWidth;
      position = (index > 0 && fits ? position + 2 : 0) + text.length;
      return this.io.print((index === 0 ? "" : fits ? ", " : ",\n") + text);
    });
    if (entries.length > 0) await this.io.print("\n");
  }

  private longName(): Column {
    const { io, options } = this;
    const style = options.timeStyle ?? (options.fullTime ? "full-iso" : "locale");
    const formats = style.startsWith("+")
      ? style.slice(1)
      : timeStyles[parseChoice(style, "--time-style", ["full-iso", "long-iso", "iso", "locale"])];
    const [old = "", recent = old] = formats.split("\n");
    return ({ name, path, node }) => {
      const age = timestamp() - node.mtime;
      const time = strftime(age >= 0 && age < halfYearMs ? recent : old, node.mtime, io.process.getEnv("TZ"));
      const shown =
        node.type === "symlink"
          ? `${this.marked(name)} -> ${this.marked(node.target, options.classify && io.fs.find(path, io.cwd))}`
          : this.marked(name, node);
      return time ? `${time} ${shown}` : ` ${shown}`;
    };
  }

  private marked(name: string, node?: FsNode): string {
    const { quoteName, classify, p } = this.options;
    const shown = quoteName ? JSON.stringify(name) : name;
    if (node?.type === "directory") return classify || p ? `${shown}/` : shown;
    if (!node || !classify) return shown;
    return shown + (node.type === "symlink" ? "@" : node.type === "file" && node.mode & 0o111 ? "*" : "");
  }
}
