import { listableNames, type WalkEntry, walkTree } from "../../fs/walk.js";
import { compileGlob, hasGlobSyntax } from "../../pattern/glob.js";
import { enforce } from "../../runtime/limits.js";
import { after, each, type Maybe } from "../../runtime/maybe.js";
import { sortInTurns } from "../../runtime/sorting.js";
import { compareText } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import type { ShellProcess } from "../shell.js";
import { getScalar } from "../variables/access.js";

/** The paths that a pattern matches, sorted. With none, the field stays as it was. */
export function expandPathnames(sh: ShellProcess, pattern: string, field: string): Maybe<string[]> {
  if (!hasGlobSyntax(pattern)) return [field];
  const segments = pattern.split(/\\?\//);
  let paths = [""];
  const descend = (segment: string, index: number): Maybe<void> => {
    const found = new Set<string>();
    const isLast = index === segments.length - 1;
    const keep = (path: string): void => enforce(sh.budget.limits, "words", found.add(path).size);
    const visit = (parent: string): Maybe<void> => matchSegment(sh, parent, segment, isLast, keep);
    return after(each(paths, visit), () => {
      paths = [...found];
    });
  };
  return after(each(segments, descend), () => {
    // What a pattern matched exists; a plain last segment has yet to be looked up.
    const isChecked = hasGlobSyntax(segments.at(-1) as string);
    const existing = paths.filter((path) => (isChecked ? path !== "" : sh.fs.find(path, sh.cwd, false)));
    return after(withoutIgnored(sh, existing), (kept) => {
      if (kept.length > 0) return sortInTurns(kept, compareText, sh.budget);
      if (sh.options.failglob) throw new ExpansionError(`no match: ${field}`);
      return sh.options.nullglob ? [] : [field];
    });
  });
}

function withoutIgnored(sh: ShellProcess, paths: string[]): Maybe<string[]> {
  const patterns = getScalar(sh, "GLOBIGNORE")?.match(/(?:\[:\w+:\]|[^:])+/g);
  if (!patterns) return paths;
  const kept = new Set(paths);
  const depth = (path: string): number => path.split("/").length;
  const drop = (pattern: string): Maybe<void> =>
    each([...kept], (path) =>
      after(depth(path) === depth(pattern) && compileGlob(pattern).test(path, sh.budget), (matches) => {
        if (matches) kept.delete(path);
        return sh.budget.spend(path.length + pattern.length);
      }),
    );
  return after(each(patterns, drop), () => [...kept]);
}

/** `parent` is empty or ends in a slash, and so does each path kept, unless this is the last segment. */
function matchSegment(
  sh: ShellProcess,
  parent: string,
  segment: string,
  isLast: boolean,
  keep: (path: string) => void,
): Maybe<void> {
  const ending = isLast ? "" : "/";
  if (!hasGlobSyntax(segment)) return keep(parent + segment.replace(/\\(.)/gs, "$1") + ending);
  const directory = sh.fs.find(parent || ".", sh.cwd);
  if (directory?.type !== "directory") return;
  const dotglob = sh.options.dotglob || Boolean(getScalar(sh, "GLOBIGNORE"));
  if (segment === "**" && sh.options.globstar) {
    keep(parent);
    const start = parent || "./";
    const enter = ({ path, node, depth }: WalkEntry): boolean => {
      if (depth === 0) return true;
      if (!dotglob && path.includes("/.", start.length - 1)) return false;
      if (isLast || node.type === "directory") keep(parent + path.slice(start.length) + ending);
      return true;
    };
    return walkTree(sh, start, { follow: "start", enter, names: listableNames });
  }
  const glob = compileGlob(segment, { ignoreCase: sh.options.nocaseglob });
  const showsHidden = dotglob || /^(\\?\.|[?*+@]\(\.)/.test(segment);
  const names = listableNames(directory).filter((name) => showsHidden || !name.startsWith("."));
  return each(names, (name) =>
    after(glob.test(name, sh.budget), (matches) => {
      if (matches) keep(parent + name + ending);
      return sh.budget.spend(name.length);
    }),
  );
}
