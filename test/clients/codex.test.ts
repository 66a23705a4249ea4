import assert from "node:assert/strict";
import { resolve } from "node:path";
import { assertShellIsSeen, testBothWays } from "./machine.js";
import { codex } from "./programs.js";

const many = Array.from({ length: 20 }, (_, index) => `store${index + 10}`);
const mode = (approval_mode) => ({ approval_mode });
const trusting = (m) => ({ projects: { [m.project]: { trust_level: "trusted" } } });

testBothWays("Codex", codex, [
  {
    name: "approval modes, disabled tools and env_vars carry over",
    env: () => ({ TOKEN: "forwarded" }),
    files: (m) => ({
      ".codex/config.toml": {
        mcp_servers: {
          db: {
            ...m.db(),
            env_vars: ["TOKEN"],
            disabled_tools: ["delete_draft"],
            tools: { query: mode("prompt"), "admin.drop": mode("approve"), delete_draft: mode("approve") },
          },
        },
      },
    }),
    tries: ["query", "whereami", "add_note", "send_mail", "update_row", "delete_draft", "admin.drop", "widget"],
    runs: ["whereami", "add_note", "admin.drop"],
    async after({ machine, through }) {
      assertShellIsSeen({ through });
      // With full access, Codex itself accepts a question that has no required field.
      const { ran } = await machine.turn([machine.step("update_row", true)], { flags: ["--yolo"] });
      assert.deepEqual(ran, []);
    },
  },
  {
    name: "the first request names each of 20 sources, also with an entry written by hand",
    files: (m) => ({
      ".codex/config.toml": { mcp_servers: Object.fromEntries(many.map((name) => [name, m.db(name)])) },
    }),
    tries: [],
    runs: [],
    async after({ machine, through }) {
      machine.write({
        ".codex/config.toml": {
          mcp_servers: { mcpsh: { command: process.execPath, args: [resolve("dist/cli/main.js"), "serve"] } },
        },
      });
      const [byHand] = (await machine.turn([])).requests;
      for (const sent of [through, byHand])
        assert.deepEqual(
          many.filter((name) => !sent.includes(name)),
          [],
        );
    },
  },
  {
    name: "with full access nothing is asked",
    files: (m) => ({
      ".codex/config.toml": {
        approval_policy: "never",
        sandbox_mode: "danger-full-access",
        mcp_servers: { db: { ...m.db(), enabled_tools: ["update_row"] } },
      },
    }),
    tries: ["update_row", "delete_row"],
    runs: ["update_row"],
  },
  {
    name: "a trusted project replaces one server and turns off another",
    files: (m) => ({
      ".codex/config.toml": {
        ...trusting(m),
        mcp_servers: { db: { ...m.db(), default_tools_approval_mode: "approve" }, off: m.db("off") },
      },
      "project/.codex/config.toml": {
        mcp_servers: { db: { ...m.db("project"), tools: { delete_row: mode("prompt") } }, off: { enabled: false } },
      },
    }),
    tries: ["update_row", "delete_row", "off query"],
    runs: ["project update_row"],
    direct: ["off"],
  },
]);
