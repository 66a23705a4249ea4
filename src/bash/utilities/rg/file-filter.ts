import { baseName, directoryName, joinPath, resolvePath } from "../../fs/paths.js";
import type { WalkEntry } from "../../fs/walk.js";
import { decidingRule, type IgnoreRule, parseIgnoreRule, readIgnoreRules } from "../shared/files/ignore-rules.js";
import { measure } from "../shared/files/metadata.js";
import { parseSize } from "../shared/flag-values.js";
import { typeMatcher } from "./file-types.js";
import type { RgInvocation } from "./options.js";

interface Directory {
  /** The rules of its ignore files and of those above it, nearest first, each with the directory's path. */
  ruleSets: [base: string, rules: IgnoreRule[]][];
  isInRepository: boolean;
}

/** Which of the entries below a directory are searched. */
export class FileFilter {
  private readonly invocation: RgInvocation;
  private readonly globs: IgnoreRule[];
  private readonly isWantedType: (name: string) => boolean;
  private readonly isUnwantedType: (name: string) => boolean;
  private readonly maxSize: number | undefined;
  private readonly directories = new Map<string, Directory>();

  constructor(invocation: RgInvocation) {
    const { options, sequence } = invocation;
    this.invocation = invocation;
    this.globs = sequence.flatMap(([key, glob]) =>
      key === "glob" || key === "iglob" ? parseIgnoreRule(glob as string, key === "iglob") : [],
    );
    this.isWantedType = typeMatcher(options.type);
    this.isUnwantedType = typeMatcher(options.typeNot);
    this.maxSize = options.maxFilesize === undefined ? undefined : parseSize(options.maxFilesize, "file size");
  }

  /** Globs come first, then ignore files, then types, and last the rule for hidden files. */
  async admits({ path, node }: WalkEntry): Promise<boolean> {
    const { options, io } = this.invocation;
    const isDirectory = node.type === "directory";
    if (!isDirectory && this.maxSize !== undefined && (await measure(node, io.budget)) > this.maxSize) return false;
    const absolute = resolvePath(io.cwd, path);
    const here = joinPath(io.cwd, "");
    const glob = await decidingRule(
      this.globs,
      absolute.startsWith(here) ? absolute.slice(here.length) : path,
      isDirectory,
      io.budget,
    );
    if (glob) return !glob.isNegated;
    if (!isDirectory && this.globs.some(({ isNegated }) => !isNegated)) return false;
    const rule = options.noIgnore || options.unrestricted ? undefined : await this.ignoreRuleFor(absolute, isDirectory);
    if (rule && !rule.isNegated) return false;
    const name = baseName(path);
    if (!isDirectory && this.isUnwantedType(name)) return false;
    if (!isDirectory && options.type) return this.isWantedType(name);
    return (
      rule !== undefined || !name.startsWith(".") || options.hidden === true || (options.unrestricted?.length ?? 0) > 1
    );
  }

  private async ignoreRuleFor(path: string, isDirectory: boolean): Promise<IgnoreRule | undefined> {
    for (const [base, rules] of (await this.directoryAt(directoryName(path))).ruleSets) {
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
    const isInRepository = Boolean(options.noRequireGit || parent?.isInRepository || io.fs.find(`${base}.git`));
    let rules: IgnoreRule[] = [];
    for (const name of [...(isInRepository && !options.noIgnoreVcs ? [".gitignore"] : []), ".ignore", ".rgignore"]) {
      rules = rules.concat(await readIgnoreRules(io, base + name));
    }
    const inherited = parent?.ruleSets ?? [];
    const directory: Directory = {
      isInRepository,
      ruleSets: rules.length > 0 ? [[base, rules], ...inherited] : inherited,
    };
    this.directories.set(path, directory);
    return directory;
  }
}
