import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { UsageError } from "../../runtime/errors.js";
import { entryOverhead } from "../../runtime/limits.js";
import { refuseExtraOperands } from "../shared/operands.js";
import { FilePatcher } from "./file-patcher.js";
import { PatchFiles } from "./files.js";
import { type PatchInvocation, patchOptions } from "./options.js";
import { type FilePatch, parsePatch, reversed } from "./parse.js";

export const patch: Command = defineCommand({
  name: "patch",
  summary: "Apply a diff",
  operands: "[FILE [PATCH]]",
  options: patchOptions,
  notes: "Exit code: 0 if every hunk was applied, 1 if some were not, 2 on an error.",
  errorExitCode: 2,
  async run(invocation) {
    const { options, operands, io } = invocation;
    refuseExtraOperands(operands, io, 2);

    const files = new PatchFiles(invocation);
    let status = 0;
    for (const given of await readPatches(invocation, files)) {
      if (!(await new FilePatcher(invocation, files, options.reverse ? reversed(given) : given).run())) status = 1;
    }
    return status;
  },
});

async function readPatches({ options, operands, io }: PatchInvocation, files: PatchFiles): Promise<FilePatch[]> {
  const lines = await files.read(operands[1] ?? options.input ?? "-");
  if (lines.length === 0) return [];
  io.hold(lines.length * 2 * entryOverhead);
  lines[0] = (lines[0] as string).replace(/^\ufeff/, "");
  if (!lines.at(-1)?.endsWith("\n")) lines.push(`${lines.pop()}\n`);
  // If even its headers end with CRLF, the patch was saved that way, and the CRs are no part of the lines.
  if (!options.binary && lines.find((line) => /^(\+\+\+ |@@ |\*\*\* )/.test(line))?.endsWith("\r\n")) {
    await files.say("(Stripping trailing CRs from patch; use --binary to disable.)");
    for (const [index, line] of lines.entries()) if (line.endsWith("\r\n")) lines[index] = `${line.slice(0, -2)}\n`;
  }
  const patches = await parsePatch(lines, io.budget);
  if (patches.length > 0) return patches;
  throw new UsageError("Only garbage was found in the patch input.", {
    hint: "Nothing was changed. Give a diff -u: --- FILE, +++ FILE, then hunks such as @@ -1,3 +1,4 @@.",
  });
}
