import { basename } from "node:path";
import type { Client } from "./client.js";
import { hasAny, withoutVariables } from "./entries.js";
import { inApplications } from "./files.js";

export const claudeDesktop: Client = {
  id: "claude-desktop",
  name: "Claude Desktop",
  recognises: (document, path) =>
    basename(path) === "claude_desktop_config.json" || hasAny(document, ["globalShortcut", "preferences"]),
  places: () => [{ path: inApplications("Claude/claude_desktop_config.json") }],
  entry: withoutVariables,
};
