import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { longNames, type OptionSpec } from "../../command/options.js";
import { UsageError } from "../../runtime/errors.js";
import { createArchive } from "./tar-create.js";
import { tarOptions } from "./tar-options.js";
import { readArchive } from "./tar-read.js";

export const tar: Command = defineCommand({
  name: "tar",
  summary: "Make, list or unpack an archive",
  operands: "[NAME]...",
  options: tarOptions,
  errorExitCode: 2,
  rewriteArguments: (args) => inOrder(withDashes(args)),
  run(invocation) {
    const { create, append, extract, list } = invocation.options;
    if ([create, append, extract, list].filter(Boolean).length !== 1) {
      throw new UsageError("give one of -c, -x, -t and -r", { hint: "Try: tar -tf ARCHIVE" });
    }
    return create || append ? createArchive(invocation) : readArchive(invocation);
  },
});

const withValues = Object.entries<OptionSpec>(tarOptions).filter(([, { value }]) => value);
const valueLetters = withValues.map(([, { short = "" }]) => short).join("");
const valueWords = withValues.flatMap(([key, spec]) => longNames(key, spec));

/** In `tar czf a.tgz dir`, the first word is options, and their values follow in turn. */
function withDashes(args: readonly string[]): readonly string[] {
  const [first, ...rest] = args;
  if (first === undefined || !/^[A-Za-z]{1,20}$/.test(first)) return args;
  return [...first]
    .flatMap((letter) => [`-${letter}`, ...rest.splice(0, valueLetters.includes(letter) ? 1 : 0)])
    .concat(rest);
}

/** Turns each operand into an option, since only options keep their order. */
function inOrder(args: readonly string[]): string[] {
  const wantsValue = new RegExp(`^-[^-${valueLetters}]*[${valueLetters}]$`);
  let isValue = false;
  let hasEnded = false;
  return args.flatMap((arg) => {
    if (isValue) {
      isValue = false;
      return arg;
    }
    if (hasEnded || !/^-./s.test(arg)) return `--add-file=${arg}`;
    hasEnded = arg === "--";
    const isWord = arg.startsWith("--") && valueWords.some((word) => word.startsWith(arg.slice(2)));
    isValue = !hasEnded && (isWord || wantsValue.test(arg));
    return hasEnded ? [] : arg;
  });
}
