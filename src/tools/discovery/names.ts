/** The commands for finding things. */
export const discoveryCommandNames: readonly string[] = ["help", "search", "resources", "prompts"];
