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

/**
 * What a command line is for. jq reads it by itself, so this is only a forecast: having stdin ready
 * saves a run, and a wrong guess costs one.
 */
export function forecast(args: readonly string[]): "help" | "stdin" | "other" {
  let operands = 0;
  let takesFiles = true;
  let nullInput = false;
  let optionsEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    if (optionsEnded || !/^-[-a-zA-Z]/.test(arg)) operands += takesFiles || operands === 0 ? 1 : 0;
    else if (arg === "--help" || arg === "-h") return "help";
    else if (arg === "--") optionsEnded = true;
    else if (arg === "--args" || arg === "--jsonargs") takesFiles = false;
    else if (/^(-[a-zA-Z]*[nV]|--null-input|--version|--build)/.test(arg)) nullInput = true;
    else index += valueCounts.get(arg) ?? 0;
  }
  return nullInput || operands > 1 ? "other" : "stdin";
}
