import assert from "node:assert/strict";
import { test } from "node:test";
import { createShell } from "../../src/index.ts";

const string = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const tool = (name, description, properties = {}, more = {}) => ({
  name,
  description,
  inputSchema: object(properties),
  execute: () => "ok",
  ...more,
});
const rows = (length) => ({ rows: Array.from({ length }, (_, id) => ({ id, name: "a  b" })) });
const tools = [
  tool("list_orders", "List orders", { state: { enum: ["open", "paid"] }, limit: { type: "integer", default: 10 } }),
  tool("send_mail", "Send an email", { to: string }),
  tool("run_query", "Run SQL", { n: { type: "integer" } }, { execute: ({ n }) => JSON.stringify(rows(n), null, 2) }),
  tool(
    "save_row",
    "Save a row",
    { id: string },
    { annotations: { readOnlyHint: false }, execute: ({ id }) => ({ id, saved: "x".repeat(100) }) },
  ),
];
const ordersLine = "list_orders [--state open|paid --limit=10]  List orders";

async function open(t, options = {}) {
  const shell = await createShell({ tools, ...options });
  t.after(() => shell.close());
  return shell;
}
const namesIn = ({ stdout }) => stdout.match(/^\S+/gm);

test("a listing or a wrong name gives the flags", async (t) => {
  const shell = await open(t);
  for (const script of [
    "help functions",
    "help 'list*'",
    "help functions | cat",
    "list_ordrs",
    "get_all_orders",
    "help get_all_orders",
  ])
    assert.ok((await shell.run(script)).text.includes(ordersLine), script);
});

test("a wrong name is answered by its meaning as well as its spelling", async (t) => {
  const shell = await open(t, { tools: [tool("get_ticket", "Get a ticket"), tool("create_ticket", "Open a ticket")] });
  assert.match((await shell.run("new_ticket")).text, /^create_ticket {2}Open a ticket$/m);
});

test("a program of the host is answered with the tools that do its work", async (t) => {
  const shell = await open(t, { tools: [...tools, tool("postgres_query", "Run SQL", { sql: string })] });
  assert.match((await shell.run("psql -c 'select 1'")).text, /such as:\npostgres_query \[--sql\]/);
  assert.match((await shell.run("docker ps")).text, /no host access/);
});

test("the definition names visible functions beside the sources", async (t) => {
  const shell = await open(t, { mcpServers: { dead: { command: "/no/such/program" } }, policy: { deny: ["s*"] } });
  assert.match((await shell.definitions())[0].description, /\(sources: dead; also: list_orders, run_query\)/);
});

test("a long listing gives up descriptions before flags, and flags before names", async (t) => {
  const many = (length) => Array.from({ length }, (_, at) => tool(`t${at}`, "Word ".repeat(30), { to: string }));
  assert.equal((await (await open(t, { tools: many(80) })).run("help functions")).text.match(/\[--to\]/g).length, 80);
  assert.match((await (await open(t, { tools: many(400) })).run("help functions")).text, /^t0 {2}Word.*more: search/s);
});

test("search takes several wordings, and a source", async (t) => {
  const dead = { command: "/no/such/program" };
  const shell = await open(t, { mcpServers: { dead } });
  for (const script of ["search -n 1 'send email' 'list orders'", "search -n 1 'email | orders'"])
    assert.deepEqual(namesIn(await shell.run(script)), ["send_mail", "list_orders"]);
  assert.equal((await shell.run("search -s functions -n 1 email")).text, "send_mail [--to]  Send an email\n");
  for (const script of ["search -s dead email", "search zebra", "help 'zebra*'", "zebra"])
    assert.match((await shell.run(script)).stderr, /^dead: unavailable: /m, script);
  assert.match((await shell.run("search -s other email")).stderr, /Sources: functions dead/);
});

test("a shape is remembered for its caller alone, or for its session if it has none", async (t) => {
  const shell = await open(t);
  const knows = async (session) =>
    /Printed earlier: JSON: \{rows:\[2 × \{id:number, name\}\]\}/.test((await session.run("run_query --help")).text);
  const as = (subject) => shell.session({ caller: { subject } });
  await as("ana").run("run_query --n 2");
  assert.deepEqual([await knows(as("ana")), await knows(as("bob")), await knows(shell)], [true, false, false]);
  assert.match((await as("ana").run("search sql")).text, /Printed earlier/);
  await shell.run("run_query --n 2");
  assert.deepEqual([await knows(shell), await knows(shell.session())], [true, false]);
});

test("a filter that guesses wrong is told the shape", async (t) => {
  const shell = await open(t);
  const note = /mcpsh: run_query printed JSON: \{rows:\[2 × /;
  assert.match((await shell.run("run_query --n 2 | jq '.[].id'")).text, note);
  assert.match((await shell.run("run_query --n 2 | jq .items")).text, note);
  assert.equal((await shell.run("run_query --n 2 | jq '.rows[1].id'")).text, "1\n");
});

test("indentation gives way to the cap, and only in what the model reads", async (t) => {
  const shell = await open(t);
  assert.equal((await shell.run("run_query --n 2")).text, `${JSON.stringify(rows(2), null, 2)}\n`);
  const { text, stdout } = await shell.run("echo first; run_query --n 120; echo last");
  assert.ok(text.startsWith(`first\n${JSON.stringify(rows(120))}\nlast\n[This is all`));
  assert.equal(stdout, `first\n${JSON.stringify(rows(120), null, 2)}\nlast\n`);
  assert.equal(await shell.files.readText(/saved in (\S+)\]/.exec(text)[1]), stdout);
});

test("the echoes of many writes give way to what the script says", async (t) => {
  const { text } = await (await open(t)).run("for id in $(seq 60); do save_row --id $id; done; echo all done");
  assert.match(text, /^\{"id":"1",.*\nall done\n\[Left out: 59 more results of save_row\. /);
});

test("rank sees and returns visible tools only", async (t) => {
  const seen = [];
  const rank = async (query, offered) => {
    seen.push([query, offered.map(({ name }) => name)]);
    return ["send_mail", "no_such_tool", ...offered.toReversed()];
  };
  const shell = await open(t, { rank, policy: { deny: ["send_*"] }, toolMode: "search" });
  const expected = ["save_row", "run_query", "list_orders"];
  assert.deepEqual(namesIn(await shell.run("search zebra")), expected);
  const found = JSON.parse((await shell.call("find_tools", { query: "zebra" })).content[0].text);
  assert.deepEqual(
    found.tools.map(({ name }) => name),
    expected,
  );
  assert.deepEqual(seen, Array(2).fill(["zebra", expected.toReversed()]));
});

test("a rank that fails is reported, and one that hangs is cut off", async (t) => {
  const warnings = [];
  const broken = await open(t, { rank: () => undefined, onWarning: (message) => warnings.push(message) });
  assert.match((await broken.run("search email")).text, /^send_mail.*matched words only/s);
  assert.match(warnings[0], /^rank failed: it must return an array/);
  const scored = await open(t, { rank: (_, tools) => tools.map((tool) => ({ tool, score: 1 })), onWarning() {} });
  assert.match((await scored.run("search email")).text, /^send_mail.*matched words only/s);
  const hung = await open(t, { rank: () => new Promise(() => {}), timeoutMs: 300 });
  assert.equal((await hung.run("search email")).timedOut, true);
});

const described = (description) => ({ ...string, description });
const rivals = [
  ["Give either text or html.", { text: string, html: string }],
  ["Takes text, html. Only one of `text`, `html` may be set.", { text: string, html: string }],
  ["Takes text and html.", { text: string, html: described("Cannot be used with text") }],
  ["Option 1:\n- slug\n\nOption 2:\n- link", { slug: string, link: string }],
  ["Takes text and html. The body has exactly one field.", { text: string, html: string }],
  ["Takes the job id and the job url.", { jobId: string, jobURL: string }],
];
for (const [description, properties] of rivals) {
  test(`an example has one of the rivals in ${JSON.stringify(description)}`, async (t) => {
    const shell = await open(t, { tools: [tool("t", description, { body: object(properties) })] });
    const [, json] = /Example: t --body '(.*)'/.exec((await shell.run("t --help")).text);
    assert.equal(Object.keys(JSON.parse(json)).length, 1);
  });
}

test("an example does not join the flags of two alternatives", async (t) => {
  const oneOf = [{ required: ["id"] }, { required: ["filter"] }];
  const inputSchema = object({ id: string, filter: object({ name: string }) }, { oneOf });
  const shell = await open(t, { tools: [tool("t", "Find", {}, { inputSchema })] });
  assert.match((await shell.run("t --help")).text, /^Example value: --filter '\{"name":"x"\}'$/m);
});
