/** Signal names by number, as on Linux. */
export const signals: readonly string[] = (
  "EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU " +
  "URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
).split(" ");

/** The plain name for `15`, `term` or `SIGTERM`. */
export function signalName(text: string): string | undefined {
  const name = /^\d+$/.test(text) ? signals[Number(text)] : text.toUpperCase().replace(/^SIG/, "");
  return name !== undefined && signals.includes(name) ? name : undefined;
}
