import assert from "node:assert/strict";
import { assertShellIsSeen, testBothWays } from "./machine.js";
import { openCode } from "./programs.js";

const local = ({ command, args }) => ({ type: "local", command: [command, ...args] });
const userFile = ".config/opencode/opencode.json";

testBothWays("OpenCode", openCode, [
  {
    name: "the last matching rule decides, over names as OpenCode spells them",
    env: () => ({ TOKEN: "inherited" }),
    files: (m) => ({
      [userFile]: {
        mcp: { "my.db": local(m.db()) },
        tools: { my_db_admin_drop: false },
        permission: { "my_db_delete_*": { "*": "deny" }, my_db_update_row: "ask" },
      },
    }),
    tries: ["whereami", "send_mail", "delete_row", "admin.drop", "update_row"].map((tool) => `my.db ${tool}`),
    runs: ["whereami", "send_mail"],
    async after(seen) {
      assertShellIsSeen(seen);
      const { ran } = await seen.machine.turn([seen.machine.step("my.db update_row", true)], { flags: ["--auto"] });
      assert.deepEqual(ran, ["db update_row"], "its own approval is enough");
    },
  },
  {
    name: "a project that allows what the user denies keeps its server direct, and one that it turns off stays off",
    files: (m) => ({
      [userFile]: { mcp: { db: local(m.db()), off: local(m.db("off")) }, permission: "deny" },
      "project/opencode.json": {
        mcp: { off: { enabled: false } },
        permission: { "*": "deny", "*_update_row": "allow" },
      },
    }),
    tries: ["query", "update_row", "off update_row"],
    runs: ["update_row"],
    direct: ["db"],
  },
  {
    name: "a project's catch-all rule, which would come after those for mcpsh, keeps the user's server direct",
    files: (m) => ({
      [userFile]: { mcp: { db: local(m.db()) } },
      "project/opencode.json": { permission: { "*": "deny", db_query: "allow" } },
    }),
    tries: ["query", "update_row"],
    runs: ["query"],
    direct: ["db"],
  },
  {
    name: "in a project that init never saw, a catch-all allowance does not lift a question",
    files: (m) => ({
      [userFile]: { mcp: { db: local(m.db()) } },
      "other/opencode.json": { permission: { "*": "allow", db_update_row: "ask" } },
    }),
    folder: "other",
    tries: ["query", "update_row"],
    runs: ["query"],
  },
  {
    name: "where everything is asked about, only what is allowed runs unasked",
    files: (m) => ({
      "project/opencode.json": { mcp: { db: local(m.db()) }, permission: { "*": "ask", db_query: "allow" } },
    }),
    tries: ["query", "add_note", "whereami"],
    runs: ["query"],
  },
  {
    name: "denying everything but one tool keeps that tool",
    files: (m) => ({ [userFile]: { mcp: { db: local(m.db()) }, permission: { "*": "deny", db_update_row: "allow" } } }),
    tries: ["query", "update_row"],
    runs: ["update_row"],
  },
]);
