/** The functions that mcpsh itself lists. No tool can take their names. */
export const ownFunctions: readonly string[] = ["shell", "read_skill", "find_tools"];

/** The commands that concern the session rather than a source. */
export const sessionCommandNames: readonly string[] = ["read_skill", "whoami", "report_missing_capability"];
