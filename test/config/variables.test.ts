import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { loadFile } from "../../src/interfaces/config/load.js";
import { resolveServer } from "../../src/tools/sources/resolve-server.js";
import { Secrets } from "../../src/tools/sources/secrets.js";
import { enterHome } from "./support.js";

async function resolved(files) {
  const home = enterHome(files);
  const { mcpServers } = await loadFile(join(home, Object.keys(files)[0]));
  return { home, ...resolveServer(mcpServers.a, new Secrets()) };
}

const own = (entry) => ({ "conf/c.json": { mcpServers: { a: { command: "x", ...entry } } } });
const vsCode = (args, inputs) => ({ "project/.vscode/mcp.json": { inputs, servers: { a: { command: "x", args } } } });

test("an envFile beside the config is read as people save it", async () => {
  const text = '\uFEFFA=1\r\n  \r\nB=2\r\n  # note\r\nexport C = two words # note\r\nD="x\n  # y"\r\nE=\r\nF=file';
  const { env } = await resolved({ ...own({ envFile: ".env", env: { F: "entry" } }), "conf/.env": text });
  assert.deepEqual(env, { A: "1", B: "2", C: "two words", D: "x\n  # y", E: "", F: "entry" });
});

test("a # in an envFile starts a comment only after a space or a quoted value", async () => {
  const values = {
    "p#q": "p#q",
    "#fff": "#fff",
    "p## # c#d": "p##",
    'p"#q': 'p"#q',
    "'p#q'#c": "p#q",
    '"p #q"': "p #q",
    '"p\r\nq#r"#c': "p\nq#r",
    '{"a":"b","color":"#fff"}': '{"a":"b","color":"#fff"}',
    'user="u";password="p"#q': 'user="u";password="p"#q',
  };
  for (const [written, A] of Object.entries(values)) {
    const { env } = await resolved({
      ...own({ envFile: ".env" }),
      "conf/.env": `\uFEFF#B=b#c\r\nA=${written}\r\n##C=c`,
    });
    assert.deepEqual(env, { A }, written);
  }
});

test("an envFile in UTF-16 is refused", () =>
  assert.rejects(resolved({ ...own({ envFile: ".env" }), "conf/.env": "A\0=\0b\0" }), /\.env is not UTF-8/));

test("~ is the home folder where it starts a path", async () => {
  const { home, command, args, cwd } = await resolved(
    own({ command: "~/x", args: ["~", "--in=~/a", "a~/", "~a"], cwd: "~/b" }),
  );
  assert.deepEqual([command, ...args, cwd], [`${home}/x`, home, `--in=${home}/a`, "a~/", "~a", `${home}/b`]);
});

test("a relative cwd starts at the config, or at the project of a client's file", async () => {
  const ours = await resolved(own({ cwd: "../b" }));
  assert.equal(ours.cwd, join(ours.home, "b"));
  const theirs = await resolved({ "app/.cursor/mcp.json": { mcpServers: { a: { command: "x", cwd: "b" } } } });
  assert.equal(theirs.cwd, join(theirs.home, "app/b"));
});

test("args read the entry's own variables before the host's", async () => {
  process.env.PORT = "80";
  const { args } = await resolved(
    own({ args: ["${PORT}", "${env:PORT}", "${AUTH}"], env: { PORT: 1, AUTH: "on ${PORT}" } }),
  );
  assert.deepEqual(args, ["1", "80", "on 80"]);
});

test("an input never takes the value of an unrelated variable", async () => {
  await assert.rejects(resolved(vsCode(["${input:path}"])), { fix: /Set MCPSH_INPUT_PATH / });
  assert.deepEqual((await resolved(vsCode(["${input:path}"], [{ id: "path", default: "/d" }]))).args, ["/d"]);
  Object.assign(process.env, { MCPSH_INPUT_PATH: "/given", DB_URL: "db" });
  assert.deepEqual((await resolved(vsCode(["${input:path}", "${input:db-url}"]))).args, ["/given", "db"]);
});

test("a plugin's root is the folder of its file", async () => {
  const { home, args } = await resolved({
    "plugin/.mcp.json": { a: { command: "x", args: ["${CLAUDE_PLUGIN_ROOT}/s.js"] } },
  });
  assert.deepEqual(args, [join(home, "plugin/s.js")]);
});
