import { Stop } from "./errors.js";

/** Sizes count characters, which for ASCII text and binary data are bytes. */
export interface Limits {
  /** One script. */
  scriptSize: number;
  /** One variable, substitution, line, file, or input that a command must hold whole. */
  valueSize: number;
  /** All variables, and the working data of running commands. */
  memorySize: number;
  /** All files of a session. */
  storageSize: number;
  /** The stdout and stderr of one call. */
  outputSize: number;
  /** The words that one command line expands to. */
  words: number;
  /** Nested functions, subshells, `eval` and `source`. */
  depth: number;
  /** Background jobs and pipeline stages running at once. */
  jobs: number;
}

export const mebi = 1024 * 1024;

export const defaultLimits: Readonly<Limits> = {
  scriptSize: 8 * mebi,
  valueSize: 100 * mebi,
  memorySize: 256 * mebi,
  storageSize: 256 * mebi,
  outputSize: 64 * mebi,
  words: 2_000_000,
  depth: 1000,
  jobs: 2000,
};

/** What one array element, variable or file costs beside its text. */
export const entryOverhead = 64;

const explanations: Record<keyof Limits, [subject: string, advice: string]> = {
  scriptSize: ["the script is too long", "Split it over several calls."],
  valueSize: ["one value or file grew too large", "Filter the data in a pipe first."],
  memorySize: ["variables and working data grew too large", "Unset large variables, or filter in a pipe."],
  storageSize: ["the files grew too large", "Free space with rm; du -a shows sizes."],
  outputSize: ["the output grew too large", "Reduce it with head, grep or jq."],
  words: ["a command expanded to too many words", "Use a pipe or a while loop."],
  depth: ["calls are nested too deeply", "Check for endless recursion."],
  jobs: ["too many jobs at once", "Use wait, or xargs -P."],
};

/** Ends the whole run: a later command could otherwise act on data that was cut short. */
export class LimitError extends Stop {
  constructor(name: keyof Limits, limits: Limits) {
    const [subject, advice] = explanations[name];
    super("limit", `${subject} (limits.${name} is ${limits[name]}). ${advice}`);
  }
}

export function enforce(limits: Limits, name: keyof Limits, amount: number): void {
  if (amount > limits[name]) throw new LimitError(name, limits);
}
