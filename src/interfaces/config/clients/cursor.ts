import type { Client } from "./client.js";
import { inHome, inProject, isIn } from "./files.js";

export const cursor: Client = {
  id: "cursor",
  name: "Cursor",
  elicits: true,
  recognises: (_, path) => isIn(".cursor", path),
  places: (folder) => [{ path: inHome(".cursor/mcp.json") }, ...inProject(folder, ".cursor/mcp.json")],
  entry: (entry) => entry,
  permissions: () => ({ asks: ["@destructive"], rules: () => [] }),
};
