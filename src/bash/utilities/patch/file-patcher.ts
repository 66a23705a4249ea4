import { count } from "../../text/prose.js";
import { quoteIfNeeded } from "../../text/quote.js";
import { parseCount } from "../shared/flag-values.js";
import { Patcher, type Placement } from "./apply.js";
import type { PatchFiles } from "./files.js";
import type { PatchInvocation } from "./options.js";
import { type FilePatch, type Hunk, reversed, sideOf } from "./parse.js";

const symlinkMode = 0o120000;

/** Applies one file's part of a patch, and reports on it in GNU's words. */
export class FilePatcher {
  private readonly invocation: PatchInvocation;
  private readonly files: PatchFiles;
  private readonly maxFuzz: number;
  private patch: FilePatch;
  private readonly rejected: Hunk[] = [];
  private isExact = true;

  constructor(invocation: PatchInvocation, files: PatchFiles, patch: FilePatch) {
    this.invocation = invocation;
    this.files = files;
    this.patch = patch;
    this.maxFuzz = Math.min(parseCount(invocation.options.fuzz ?? "2", "fuzz factor"), 100);
  }

  /** Whether every hunk was applied. */
  async run(): Promise<boolean> {
    const { files, invocation } = this;
    const { options, io } = invocation;
    const chosen = this.chooseFiles();
    if (!chosen)
      return this.refuse(
        `can't find file to patch: ${this.patch.newName ?? this.patch.oldName ?? "the patch names none"}`,
        this.stripAdvice(),
      );
    const [source, target] = chosen;
    if (this.patch.isBinary || this.patch.mode === symlinkMode)
      return this.refuse(`${target}: binary patches and links are not supported`);
    const lines = files.exists(source) ? await files.read(source) : [];
    if (this.patch.isNew && lines.length > 0)
      return this.refuse(`the patch would create ${target}, which already exists`);
    const shownName = options.output ?? target;
    const origin = source === shownName ? "" : ` (${this.patch.move ?? "read"} from ${source})`;
    await files.say(`${options.dryRun ? "checking" : "patching"} file ${quoteIfNeeded(shownName)}${origin}`);

    const patcher = new Patcher(lines, options.ignoreWhitespace === true, io.budget);
    if (!(await this.checkDirection(patcher))) return this.reject(this.patch.hunks, chosen, "ignored");
    for (const [index, hunk] of this.patch.hunks.entries()) await this.applyHunk(patcher, hunk, index + 1, lines);
    const content = patcher.finish();
    if (options.output !== undefined) await files.append(options.output, content);
    else {
      if (options.backup || (!this.isExact && !options.noBackupIfMismatch)) await files.backUp(target, lines);
      if (content === "" && (this.patch.isDeleted || options.removeEmptyFiles)) files.remove(target);
      else await files.write(target, content, this.patch.mode ?? files.modeOf(source));
      if (this.patch.move === "renamed" && source !== target) files.remove(source);
    }
    if (this.rejected.length > 0) return this.reject(this.rejected, chosen, "FAILED");
    if (!this.patch.isDeleted || content === "") return true;
    await files.say(`Not deleting file ${target} as content differs from patch`, true);
    return false;
  }

  private chooseFiles(): [source: string, target: string] | undefined {
    const { files, patch } = this;
    const [given] = this.invocation.operands;
    const creates = patch.isNew || (patch.hunks[0]?.oldStart === 1 && sideOf(patch.hunks[0].lines, "-").length === 0);
    if (given !== undefined) return creates || files.exists(given) ? [given, given] : undefined;
    const [before, after] = [files.fileNamed(patch.oldName), files.fileNamed(patch.newName)];
    if (patch.move) return before && after && files.exists(before) ? [before, after] : undefined;
    // Of two that exist, GNU takes the one with the fewest directories, then the shortest name.
    const depth = (path: string): number => path.split("/").length;
    const existing = [before, after].filter((path): path is string => files.exists(path));
    const [best = creates ? after : undefined] = existing.sort(
      (left, right) => depth(left) - depth(right) || left.length - right.length,
    );
    return best === undefined ? undefined : [best, best];
  }

  private stripAdvice(): string {
    const parts = (this.patch.oldName ?? "").split(/\/+/).slice(0, 50);
    const strip = parts.findIndex((_, index) => this.files.exists(parts.slice(index).join("/")));
    return strip < 0 ? "Name the file, as in: patch FILE < PATCH" : `Use -p${strip}.`;
  }

  /** False if the patch seems to be applied already, since its first hunk fits better the other way round. */
  private async checkDirection(patcher: Patcher): Promise<boolean> {
    const { options } = this.invocation;
    const [first] = this.patch.hunks;
    if (!first || options.force) return true;
    const [opposite] = reversed({ hunks: [first] }).hunks as [Hunk];
    for (let fuzz = 0; fuzz <= this.maxFuzz && !(await patcher.locate(first, fuzz)); fuzz++) {
      if (!(await patcher.locate(opposite, fuzz))) continue;
      const finding = `${options.reverse ? "Unreversed" : "Reversed (or previously applied)"} patch detected!`;
      const turnsAround = options.batch === true && !options.forward;
      const outcome = turnsAround ? `${options.reverse ? "Ignoring" : "Assuming"} -R.` : "Skipping patch.";
      const questions =
        options.forward || options.batch
          ? ""
          : `${options.reverse ? "Ignore" : "Assume"} -R? [n] \nApply anyway? [n] \n`;
      await this.files.say(`${finding}  ${questions}${outcome}`, true);
      if (turnsAround) [this.patch, this.isExact] = [reversed(this.patch), false];
      return turnsAround;
    }
    return true;
  }

  private async applyHunk(patcher: Patcher, hunk: Hunk, number: number, lines: string[]): Promise<void> {
    let placement: Placement | undefined;
    for (let fuzz = 0; fuzz <= this.maxFuzz && !placement; fuzz++) placement = await patcher.locate(hunk, fuzz);
    await this.invocation.io.budget.spend(64 * hunk.lines.length);
    const { growth } = patcher;
    if (!placement) {
      this.isExact = false;
      this.rejected.push({ ...hunk, oldStart: hunk.oldStart + growth, newStart: hunk.newStart + growth });
      const endingsDiffer = lines.length > 0 && lines[0]?.endsWith("\r\n") !== hunk.lines[0]?.[1].endsWith("\r\n");
      return this.files.say(
        `Hunk #${number} FAILED at ${hunk.oldStart + growth}${endingsDiffer ? " (different line endings)" : ""}.`,
      );
    }
    patcher.apply(hunk, placement);
    const fuzz = placement.fuzz > 0 ? ` with fuzz ${placement.fuzz}` : "";
    const offset = patcher.offset === 0 ? "" : ` (offset ${patcher.offset} line${patcher.offset === 1 ? "" : "s"})`;
    if (fuzz + offset === "") return;
    this.isExact = false;
    await this.files.say(`Hunk #${number} succeeded at ${placement.index + 1 + growth}${fuzz}${offset}.`);
  }

  private async reject(hunks: Hunk[], [source, target]: [string, string], outcome: string): Promise<false> {
    const { options } = this.invocation;
    const { files, patch } = this;
    const { rejectFile = `${options.output?.replace(/^-$/, target) ?? target}.rej` } = options;
    const saves = !options.dryRun && rejectFile !== "-";
    const note = saves ? ` -- saving rejects to file ${quoteIfNeeded(rejectFile)}` : "";
    await files.say(`${hunks.length} out of ${count(patch.hunks.length, "hunk")} ${outcome}${note}`, true);
    if (saves) await files.append(rejectFile, `--- ${source}\n+++ ${target}\n${hunks.map(unified).join("")}`);
    return false;
  }

  private async refuse(problem: string, advice = ""): Promise<false> {
    await this.invocation.io.warn(`${problem}\nSkipped ${count(this.patch.hunks.length, "hunk")}. ${advice}`.trim());
    return false;
  }
}

function unified({ oldStart, newStart, lines }: Hunk): string {
  const range = (start: number, length: number): string =>
    length === 1 ? `${start}` : `${length === 0 ? start - 1 : start},${length}`;
  const body = lines.map(
    ([sign, text]) => sign + (text.endsWith("\n") ? text : `${text}\n\\ No newline at end of file\n`),
  );
  return `@@ -${range(oldStart, sideOf(lines, "-").length)} +${range(newStart, sideOf(lines, "+").length)} @@\n${body.join("")}`;
}
