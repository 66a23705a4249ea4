/** `$0`, and the name that the shell's own errors start with. */
export const shellName = "mcpsh";

/** `$$`. Subshells and jobs count up from it. */
export const firstPid = 1000;
