import { lastOf } from "../../command/options.js";
import { baseName, directoryName, joinPath, resolvePath } from "../../fs/paths.js";
import type { WalkEntry } from "../../fs/walk.js";
import { decidingRule, type IgnoreRule, parseIgnoreRule, readIgnoreRules } from "../shared/files/ignore-rules.js";
import { measure } from "../shared/files/metadata.js";
import { parseSize } from "../shared/flag-values.js";
import { typeFilter } from "./file-types.js";
import type { RgInvocation } from "./options.js";

/** An earlier kind overrides a later one, even from a directory further up. */
const ignoreFiles = [".rgignore", ".ignore", ".gitignore", ".git/info/exclude"];

const belongsToGit = (name: string): boolean => name.startsWith(".git");

interface IgnoreFile {
  name: string;
  /** The directory that its rules start from, with a slash. */
  base: string;
  rules: IgnoreRule[];
}

interface Directory {
  /** Its own and those above it, in the order in which they decide. */
  files: IgnoreFile[];
  isInRepository: boolean;
}

/** Which of the entries below a directory are searched. */
export class FileFilter {
  private readonly invocation: RgInvocation;
  private readonly globs: IgnoreRule[];
  private readonly typeVerdict: (name: string) => boolean | undefined;
  private readonly obeysIgnoreFiles: boolean;
  private readonly maxSize: number | undefined;
  private readonly directories = new Map<string, Directory>();

  constructor(invocation: RgInvocation) {
    const { options } = invocation;
    this.invocation = invocation;
    this.globs = [
      ...(options.glob ?? []).flatMap((glob) => parseIgnoreRule(glob) ?? []),
      ...(options.iglob ?? []).flatMap((glob) => parseIgnoreRule(glob, true) ?? []),
    ];
    this.typeVerdict = typeFilter(invocation);
    this.obeysIgnoreFiles = (lastOf(invocation, "ignore", "noIgnore", "unrestricted") ?? "ignore") === "ignore";
    this.maxSize = options.maxFilesize === undefined ? undefined : parseSize(options.maxFilesize, "file size");
  }

  /** Globs come first, then ignore files, then types, and last the rule for hidden files. */
  async admits({ path, node }: WalkEntry): Promise<boolean> {
    const { options, io } = this.invocation;
    const isDirectory = node.type === "directory";
    if (!isDirectory && this.maxSize !== undefined && (await measure(node, io.budget)) > this.maxSize) return false;
    const here = joinPath(io.cwd, "");
    const asTyped = path.startsWith(here) ? path.slice(here.length) : path.replace(/^\.\//, "");
    const glob = await decidingRule(this.globs, asTyped, isDirectory, io.budget);
    if (glob) return !glob.isNegated;
    if (!isDirectory && this.globs.some(({ isNegated }) => !isNegated)) return false;
    const rule = this.obeysIgnoreFiles ? await this.ignoreRuleFor(resolvePath(io.cwd, path), isDirectory) : undefined;
    if (rule && !rule.isNegated) return false;
    const name = baseName(path);
    const byType = isDirectory ? undefined : this.typeVerdict(name);
    if (byType !== undefined) return byType;
    return (
      rule !== undefined || !name.startsWith(".") || options.hidden === true || (options.unrestricted?.length ?? 0) > 1
    );
  }

  private async ignoreRuleFor(path: string, isDirectory: boolean): Promise<IgnoreRule | undefined> {
    for (const { base, rules } of (await this.directoryAt(directoryName(path))).files) {
      const rule = await decidingRule(rules, path.slice(base.length), isDirectory, this.invocation.io.budget);
      if (rule) return rule;
    }
    return undefined;
  }

  private async directoryAt(path: string): Promise<Directory> {
    const known = this.directories.get(path);
    if (known) return known;
    const { options, io } = this.invocation;
    const parent = path === "/" ? undefined : await this.directoryAt(directoryName(path));
    const base = joinPath(path, "");
    const startsRepository = !options.noRequireGit && [".git", ".jj"].some((name) => io.fs.find(base + name));
    const isInRepository = Boolean(options.noRequireGit || startsRepository || parent?.isInRepository);
    const files: IgnoreFile[] = [];
    for (const name of ignoreFiles) {
      const isObeyed = !belongsToGit(name) || (isInRepository && !options.noIgnoreVcs);
      const rules = isObeyed ? await readIgnoreRules(io, base + name) : [];
      if (rules.length > 0) files.push({ name, base, rules });
      // A repository inside another has its own rules only.
      if (!(startsRepository && belongsToGit(name)))
        files.push(...(parent?.files ?? []).filter((file) => file.name === name));
    }
    const directory: Directory = { files, isInRepository };
    this.directories.set(path, directory);
    return directory;
  }
}
