import assert from "node:assert/strict";
import { test } from "node:test";
import { exactField } from "../../src/tools/protocol/exact-numbers.js";
import { openShell, upstream } from "../support/shells.js";

const command = (name, run) => ({ name, summary: `The ${name} command`, run });
const shout = {
  name: "shout",
  summary: "Change text to capitals",
  help: "Usage: shout < FILE",
  run: async ({ stdin }) => (await stdin.text()).toUpperCase(),
};
const commands = [
  shout,
  command("show", ({ args, env, caller }) => `${JSON.stringify([args, env.X, caller?.subject])}\n`),
  command("flip", async ({ stdin }) => (await stdin.bytes()).reverse()),
  command("copy", async ({ args: [from, to], files }) => files.write(to, await files.readBytes(from))),
  command("grumble", () => ({ stdout: "out\n", stderr: "err\n", exitCode: 3 })),
  command("quote", async function* ({ stdin }) {
    for await (const lines of stdin) yield lines.replace(/^(?=.)/gm, "> ");
  }),
  command("throws", () => Promise.reject(new Error("no such user"))),
  command("wrong", () => ({ rows: [] })),
];

for (const [script, text] of [
  ["echo hi | shout | rev", "IH\n"],
  ["X=1 show a 'b c'; echo d | xargs show", '[["a","b c"],"1","ana"]\n[["d"],null,"ana"]\n'],
  ["flip < in.bin | xxd -p", "00fe\n"],
  ["cd /tmp; copy ~/in.bin d/e; xxd -p /tmp/d/e", "fe00\n"],
  ["copy no e", "copy: no: No such file or directory\n[exit 1]"],
  ["grumble 2> e; echo $?; cat e", "out\n3\nerr\n"],
  ["yes | quote | head -n 2", "> y\n> y\n"],
  ["throws", "throws: no such user\n[exit 1]"],
  ["wrong", /^wrong: it ran, but its code must give text/],
  ["shout --help; help shout", "shout: Change text to capitals\nUsage: shout < FILE\n".repeat(2)],
  ["help", /^shout {2}Change text to capitals$/m],
  ["help shell", / shout /],
  ["search capitals", "shout  Change text to capitals\n"],
  ["shuot", /Did you mean: shout/],
  ["which shout", "/usr/bin/shout\n"],
]) {
  test(`an app's command: ${script}`, async () => {
    const shell = await openShell({ commands, files: { "in.bin": new Uint8Array([254, 0]) } });
    const result = await shell.run(script, { caller: { subject: "ana" } });
    (typeof text === "string" ? assert.equal : assert.match)(result.text, text);
  });
}

test("a command that never ends is stopped, and can change no file afterwards", async () => {
  const contexts = [];
  const hang = command("hang", (context) => {
    contexts.push(context);
    return new Promise(() => {});
  });
  const shell = await openShell({ commands: [hang] });
  // Loads what the next run needs, so that its time goes to the command.
  await shell.run("hang --help; timeout 9 true");
  assert.equal((await shell.run("timeout 0.2 hang")).exitCode, 124);
  const [given] = contexts;
  assert.ok(given.signal.aborted);
  await assert.rejects(given.files.write("late", "x"));
  assert.deepEqual(await shell.files.list(), []);
});

test("a command cannot take a name that is in use", async () => {
  for (const names of [["grep"], ["cd"], ["help"], ["whoami"], ["a", "a"], ["a b"]]) {
    await assert.rejects(
      openShell({ commands: names.map((name) => command(name, () => "")) }),
      /^ConfigError: commands/,
    );
  }
});

test("failures pass through a command, and start in one", async () => {
  const sent = [];
  const tools = [
    { name: "get", annotations: { readOnlyHint: true }, execute: () => Promise.reject(new Error("down")) },
    { name: "send", execute: (args) => void sent.push(args) },
  ];
  const shell = await openShell({ commands, tools });
  for (const script of ["get | shout", "get > a; copy a b; cat b", "throws"]) {
    await shell.run(`${script} | send --body-file -`);
  }
  assert.deepEqual(sent, []);
});

test("a function tool gets the caller and the session's files, in a script and directly", async () => {
  const mine = {
    name: "mine",
    async execute({ path }, { caller, files }) {
      await files.write(`${path}.seen`, caller.subject);
      return files.readText(path);
    },
  };
  const bashOptions = { toolExclusionMode: "BlackList", toolList: ["direct"] };
  const shell = await openShell({ tools: [mine, { ...mine, name: "direct" }], bashOptions });
  const [ana, bo] = ["ana", "bo"].map((subject) => shell.session({ caller: { subject }, files: { f: subject } }));
  assert.equal((await ana.run("cd /tmp; echo x > g; mine --path g; cat g.seen")).text, "x\nana");
  assert.equal((await bo.call("direct", { path: "f" })).content[0].text, "bo");
  assert.equal(await bo.files.readText("f.seen"), "bo");
});

const image = { type: "image", mimeType: "image/png", data: "c2VjcmV0" };
const tools = [
  { name: "get", execute: () => ({ content: [{ type: "text", text: "a secret" }, image] }) },
  { name: "direct", execute: () => "a secret" },
  { name: "long", execute() {} },
];
const bashOptions = { toolExclusionMode: "BlackList", toolList: ["direct"] };

test("afterCall replaces what scripts, --raw and direct calls get", async () => {
  const seen = [];
  const afterCall = (call, result) => {
    seen.push([call.tool, call.arguments, call.caller?.subject]);
    const content = result.content.filter(({ text }) => text).map((block) => ({ ...block, text: "redacted" }));
    return { result: { ...result, content } };
  };
  const session = (await openShell({ tools, bashOptions, afterCall })).session({ caller: { subject: "ana" } });
  const { text, attachments } = await session.run("get --id x; get --raw; ls -A");
  assert.deepEqual([text, attachments], ['redacted\n{"content":[{"type":"text","text":"redacted"}]}\n', []]);
  assert.equal((await session.call("direct")).content[0].text, "redacted");
  assert.deepEqual(seen[0], ["get", { id: "x" }, "ana"]);
});

test("afterCall leaves no second copy of structured content, and keeps long integers", async () => {
  const exact = '{"id":12345678901234567891,"ssn":"secret"}';
  const beforeCall = () => ({ result: { content: [], structuredContent: JSON.parse(exact), [exactField]: exact } });
  const afterCall = (_, result) => void delete result.structuredContent.ssn;
  const shell = await openShell({ tools, beforeCall, afterCall });
  assert.equal((await shell.run("long")).text, '{"id":12345678901234567891}\n');
});

test("afterCall sees resources, and may answer in their shape or refuse in a tool's", async () => {
  const afterCall = ({ arguments: { uri } }, result) => {
    if (uri === "x://a") return { result: { ...result, contents: [{ uri, text: "redacted" }] } };
    if (uri === "x://b") return { result: { content: [{ type: "text", text: "not for you" }] } };
  };
  const crm = upstream({}, { resources: { "x://a": "secret", "x://b": "secret" } });
  const shell = await openShell({ mcpServers: { crm }, afterCall });
  assert.equal((await shell.run("resources crm x://a")).text, "redacted\n");
  assert.match((await shell.run("resources crm x://b")).text, /not for you\n\[exit 1\]/);
});

test("if afterCall fails, the result is withheld and the account says that the tool ran", async () => {
  for (const afterCall of [(_, result) => JSON.parse(result.content[0].text), () => "redacted", () => null]) {
    const warnings = [];
    const shell = await openShell({ tools, bashOptions, afterCall, onWarning: (line) => warnings.push(line) });
    const { text, calls, attachments } = await shell.run("get --raw 2> /dev/null");
    assert.match(text, /Tool calls finished: get\.\nRan, with the result withheld, so do not repeat: get/);
    const direct = await shell.call("direct");
    assert.match(direct.content[0].text, /withheld.*\nThe tool ran/);
    assert.doesNotMatch(JSON.stringify([text, direct, attachments]), /secret/);
    assert.deepEqual([calls[0].outcome, direct.isError, warnings.length], ["ok", true, 2]);
  }
});
