/** Gives a script `show`, which prints each of its arguments in angle brackets. */
export const withShow = (script: string) => `show() { printf '<%s>' "$@"; echo; }\n${script}`;
