/** The options that take values, with how many. */
const valueCounts = new Map([
  ["--arg", 2],
  ["--argjson", 2],
  ["--slurpfile", 2],
  ["--rawfile", 2],
  ["--indent", 1],
  ["--library-path", 1],
  ["-L", 1],
]);

interface CommandLine {
  purpose: "help" | "stdin" | "other";
  /** The filter, and then the files. */
  operands: string[];
}

/** jq reads its command line by itself, so this is only a forecast. A wrong one costs time, and changes no answer. */
export function forecast(args: readonly string[]): CommandLine {
  const operands: string[] = [];
  let takesFiles = true;
  let nullInput = false;
  let optionsEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (optionsEnded || !/^-[-a-zA-Z]/.test(arg)) {
      if (takesFiles || operands.length === 0) operands.push(arg);
      continue;
    }
    index += valueCounts.get(arg) ?? 0;
    if (arg === "--help" || arg === "-h") return { purpose: "help", operands };
    if (arg === "--") optionsEnded = true;
    else if (arg === "--args" || arg === "--jsonargs") takesFiles = false;
    else if (/^(-[a-zA-Z]*[nV]|--null-input|--version|--build)/.test(arg)) nullInput = true;
  }
  return { purpose: nullInput || operands.length > 1 ? "other" : "stdin", operands };
}
