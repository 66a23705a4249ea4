import { join } from "node:path";
import type { Client } from "./client.js";
import { approvedInEntries } from "./entries.js";
import { inHome, inProject } from "./files.js";

const file = join(".kiro", "settings", "mcp.json");

export const kiro: Client = {
  id: "kiro",
  name: "Kiro",
  recognises: (document, path) => path.endsWith(file) || "powers" in document,
  places: (folder) => [{ path: inHome(file) }, ...inProject(folder, file)],
  entry: (entry) => entry,
  permissions: approvedInEntries,
};
