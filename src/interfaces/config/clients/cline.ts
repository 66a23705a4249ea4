import { basename } from "node:path";
import { fieldsOf } from "../../../bash/text/json.js";
import { type Client, clientTimeoutMs } from "./client.js";
import { approvedInEntries } from "./entries.js";
import { inApplications, inHome } from "./files.js";

const file = "settings/cline_mcp_settings.json";

export const cline: Client = {
  id: "cline",
  name: "Cline",
  // Its forks call the file mcp_settings.json.
  recognises: (_, path) => /^(cline_)?mcp_settings\.json$/.test(basename(path)),
  places: () => [
    { path: inApplications(`Code/User/globalStorage/saoudrizwan.claude-dev/${file}`) },
    { path: inHome(".cline/data", file) },
  ],
  entry: ({ timeout, transport, ...entry }) => ({ ...entry, ...fieldsOf(transport), tool_timeout_sec: timeout }),
  permissions: approvedInEntries,
  ownEntry: ({ command, args, env }) => ({ command, args, env, timeout: clientTimeoutMs / 1000 }),
};
