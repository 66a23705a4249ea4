import { basename } from "node:path";
import type { Client } from "./client.js";
import { inHome } from "./files.js";

export const windsurf: Client = {
  id: "windsurf",
  name: "Windsurf",
  recognises: (_, path) => basename(path) === "mcp_config.json",
  places: () => [{ path: inHome(".codeium/mcp_config.json") }, { path: inHome(".codeium/windsurf/mcp_config.json") }],
  entry: (entry) => entry,
};
