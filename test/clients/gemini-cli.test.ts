import assert from "node:assert/strict";
import { assertShellIsSeen, testBothWays } from "./machine.js";
import { geminiCli } from "./programs.js";

const settings = (more) => ({
  ".gemini/settings.json": { security: { auth: { selectedType: "gemini-api-key" } }, ...more },
});
const rule = (toolName, decision, priority) => ({ mcpName: "db", toolName, decision, priority });

testBothWays("Gemini CLI", geminiCli, [
  {
    name: "trust, policy files, exclusions and the enablement file carry over",
    env: () => ({ TOKEN: "named" }),
    files: (m) => ({
      ...settings({
        mcpServers: { db: { ...m.db(), trust: true, env: { TOKEN: "$TOKEN" } }, off: { ...m.db("off"), trust: true } },
        tools: { exclude: ["add_note"], confirmationRequired: ["mcp_db_send_mail"] },
      }),
      ".gemini/mcp-server-enablement.json": { off: { enabled: false } },
      ".gemini/policies/db.toml": { rule: [rule("delete_row", "deny", 500), rule("update_row", "deny", 100)] },
    }),
    tries: ["whereami", "add_note", "send_mail", "update_row", "delete_row", "off query"],
    runs: ["whereami", "update_row"],
    after: assertShellIsSeen,
  },
  {
    name: "a policy that denies all but one tool keeps that tool",
    files: (m) => ({
      ...settings({ mcpServers: { db: m.db() }, mcp: { allowed: ["db"] } }),
      ".gemini/policies/db.toml": {
        rule: [{ toolName: "mcp_*", decision: "deny", priority: 500 }, rule("update_row", "allow", 600)],
      },
    }),
    tries: ["query", "update_row", "delete_row"],
    runs: ["update_row"],
  },
  {
    name: "a tool under an ask rule is a function that Gemini CLI itself asks about, even with --yolo",
    files: (m) => ({
      ...settings({ mcpServers: { db: m.db() } }),
      ".gemini/policies/db.toml": { rule: [rule("delete_row", "ask_user", 500)] },
    }),
    flags: ["--yolo"],
    tries: ["update_row", "delete_row"],
    runs: ["update_row"],
    after: ({ direct, through }) => {
      for (const sent of [direct, through]) assert.match(sent, /The delete_row tool/);
    },
  },
]);
