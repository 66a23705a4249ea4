/** The options of `set -o`, with their letters. */
export const setOptions = {
  allexport: "a",
  errexit: "e",
  errtrace: "E",
  functrace: "T",
  noclobber: "C",
  noexec: "n",
  noglob: "f",
  nounset: "u",
  pipefail: "",
  xtrace: "x",
} as const;

/** The options of `shopt`. Extended patterns work whether or not `extglob` is set. */
export const shoptOptions = [
  "dotglob",
  "extglob",
  "failglob",
  "globstar",
  "inherit_errexit",
  "lastpipe",
  "nocaseglob",
  "nocasematch",
  "nullglob",
] as const;

export type OptionName = keyof typeof setOptions | (typeof shoptOptions)[number];

/** Never changed in place, so a subshell shares its parent's. */
export type SetOptions = Readonly<Record<OptionName, boolean>>;

export const defaultOptions = Object.fromEntries(
  [...Object.keys(setOptions), ...shoptOptions].map((name) => [name, false]),
) as SetOptions;

/** The value of `$-`. */
export function optionLetters(options: SetOptions): string {
  const letters = Object.entries(setOptions).map(([name, letter]) => (options[name as OptionName] ? letter : ""));
  return `${letters.join("")}hB`;
}
