import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { assertShellIsSeen, testBothWays } from "./machine.js";
import { claudeCode } from "./programs.js";

const filesystem = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const writes = ["add_note", "send_mail", "update_row", "delete_row", "delete_draft", "admin.drop"];
const user = (m, permissions, more = {}) => ({
  ".claude.json": { mcpServers: { db: m.db() }, ...more },
  ".claude/settings.json": { permissions },
});
const shell = (command) => () => ({ ...claudeCode.functionOf("mcpsh", "shell"), args: { command } });

testBothWays("Claude Code", claudeCode, [
  {
    name: "deny beats ask, which beats allow; roots, variables, prompts and resources reach through",
    env: () => ({ TOKEN: "inherited" }),
    files: (m) =>
      user(m, {
        allow: ["mcp__db", "mcp__db__update_row"],
        ask: ["mcp__db__update_*"],
        deny: ["mcp__*__delete_*", "mcp__db__admin_drop"],
      }),
    tries: ["query", "whereami", ...writes, "widget", "consent"],
    runs: ["query", "whereami", "add_note", "send_mail"],
    async after(seen) {
      assertShellIsSeen(seen);
      const read = () => ({ name: "ReadMcpResourceTool", args: { server: "mcpsh", uri: "db://schema" } });
      const { requests } = await seen.machine.turn([read], { prompt: "/mcp__mcpsh__db_report" });
      assert.match(requests[1], /text of the report prompt.*text of the schema resource/s);
    },
  },
  {
    name: "what was not allowed needs approval, and one answer can cover a loop",
    files: (m) => user(m, { allow: ["mcp__db__delete_draft", "mcp__*", "mcp__db__admin.drop"] }),
    tries: writes,
    runs: ["delete_draft"],
    async after({ machine }) {
      // A hook answers in the user's place.
      const hookSpecificOutput = {
        hookEventName: "Elicitation",
        action: "accept",
        content: { approve: true, forSession: true },
      };
      const command = `echo asked >> ${machine.log}; echo '${JSON.stringify({ hookSpecificOutput })}'`;
      const hooks = { Elicitation: [{ hooks: [{ type: "command", command }] }] };
      machine.write({ "project/.claude/settings.local.json": { hooks } });
      const { ran } = await machine.turn([shell("for i in 1 2 3; do mcp_db_delete_row; done")]);
      assert.deepEqual(ran, ["asked", "db delete_row", "db delete_row", "db delete_row"]);
    },
  },
  {
    name: "explicit rules hold when permissions are bypassed, and CLAUDE_CONFIG_DIR moves the files",
    env: (m) => ({ CLAUDE_CONFIG_DIR: join(m.home, "work") }),
    files: (m) => ({
      "work/.claude.json": { mcpServers: { "my.db": m.db() } },
      "work/settings.json": {
        permissions: { defaultMode: "bypassPermissions", ask: ["mcp__my_db__add*"], deny: ["*_draft"] },
      },
    }),
    tries: writes.map((tool) => `my.db ${tool}`),
    runs: ["send_mail", "update_row", "delete_row", "admin.drop"],
  },
  {
    name: "the project's db is used in the project, and the user's elsewhere",
    files: (m) => ({
      ...user(m, { allow: ["mcp__db", "mcp__own"] }),
      "project/.mcp.json": { mcpServers: { db: m.db("project"), own: m.db("own") } },
      "project/.claude/settings.local.json": { enabledMcpjsonServers: ["db", "own"] },
    }),
    tries: ["update_row", "own query"],
    runs: ["project update_row", "own query"],
    async after({ machine }) {
      const { ran } = await machine.turn([shell("mcp_db_update_row; mcp_own_query")], { folder: "elsewhere" });
      assert.deepEqual(ran, ["db update_row"]);
      await machine.mcpsh("init", "--undo");
      assert.deepEqual((await machine.turn([machine.step("own query", false)])).ran, ["own query"]);
    },
  },
  {
    name: "the rules of a project that init never saw still hold",
    files: (m) => ({
      ...user(m, { allow: ["mcp__db"] }),
      "other/.claude/settings.json": { permissions: { deny: ["mcp__db__delete_row"], ask: ["mcp__db__query"] } },
    }),
    folder: "other",
    tries: ["query", "update_row", "delete_row"],
    runs: ["update_row"],
  },
  {
    name: "in a worktree, a server that the repository turns off stays off",
    files(m) {
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b", ...args], { cwd: m.project, stdio: "pipe" });
      git("init");
      git("commit", "--allow-empty", "-m", "first");
      git("worktree", "add", "../branch");
      const projects = { [m.project]: { disabledMcpServers: ["off"] } };
      return user(m, { allow: ["mcp__db", "mcp__off"] }, { mcpServers: { db: m.db(), off: m.db("off") }, projects });
    },
    folder: "branch",
    tries: ["query", "off query"],
    runs: ["query"],
  },
  {
    name: "the filesystem server works with no arguments",
    files: (m) => ({
      ...user(
        m,
        { allow: ["mcp__db"] },
        { mcpServers: { db: m.db(), fs: { command: process.execPath, args: [filesystem] } } },
      ),
      "project/note.txt": "text of the note",
    }),
    tries: ["query"],
    runs: ["query"],
    async after({ machine }) {
      const { requests } = await machine.turn([shell(`mcp_fs_read_text_file --path ${machine.project}/note.txt`)]);
      assert.match(requests[1], /text of the note/);
    },
  },
  {
    name: "a server that a hook watches stays direct, and one that is off stays off",
    files: (m) => ({
      ".claude.json": {
        mcpServers: { db: m.db(), db_admin: m.db("admin"), watched: m.db("watched"), off: m.db("off") },
        projects: { [m.project]: { disabledMcpServers: ["off"] } },
      },
      ".claude/settings.json": {
        permissions: { allow: ["mcp__db", "mcp__watched", "mcp__off"] },
        hooks: { PreToolUse: [{ matcher: "mcp__watched__delete.*", hooks: [{ type: "command", command: "exit 2" }] }] },
      },
    }),
    tries: ["delete_row", "db_admin delete_row", "watched delete_row", "watched query", "off query"],
    runs: ["delete_row", "watched query"],
    direct: ["watched"],
  },
]);
