import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { configFor } from "../../src/interfaces/cli/open.js";
import { runTask } from "../../src/interfaces/cli/replay/conversation.js";
import { Endpoint } from "../../src/interfaces/cost/replay/endpoint.js";
import { readTasks } from "../../src/interfaces/cost/replay/tasks.js";
import { checkNames, withTrial } from "../../src/interfaces/cost/replay/trial.js";
import { file, mcpsh } from "./support.js";

const key = "sk-test-0123456789abcdef";
const usage = { prompt_tokens: 100, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 40 } };
const say = (content) => ({ choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }], usage });
const call = (name, args) => ({
  choices: [
    { message: { content: null, tool_calls: [{ id: "c", function: { name, arguments: JSON.stringify(args) } }] } },
  ],
  usage,
});
const hasShell = ({ tools }) => tools.some((tool) => tool.function.name === "shell");

/** A model that makes one call, and then repeats its result. */
const relay = (direct, command) => (request) => {
  const last = request.messages.at(-1);
  if (last.role === "tool") return say(last.content);
  return hasShell(request) ? call("shell", { command }) : direct;
};

/** A scripted endpoint on loopback. A script that gives nothing answers for itself, or never. */
async function scripted(t, script) {
  // biome-ignore lint/suspicious/noExplicitAny: parsed JSON.
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ ...((await json(request)) as object), url: request.url, headers: request.headers });
    const answer = script(requests.at(-1), response);
    if (answer) response.end(JSON.stringify(answer));
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}

function work(url, mode, check, { timeoutMs = 30_000, ...changes } = {}) {
  const task = { name: "t", prompt: "go", check: { contains: [], calls: [], ...check } };
  const endpoint = new Endpoint({ url, model: "m", key, timeoutMs });
  return runTask(task, mode, { endpoint, config: () => configFor({ demo: true }), allow: [], maxTurns: 3, ...changes });
}

test("each task runs with direct tools and with the shell, and one task's fault spares the others", async (t) => {
  const lookUp = relay(call("mcp_crm_get_contact", { id: "C-22" }), "get_contact $(get_ticket T-7 | jq -r .contactId)");
  const count = relay(
    call("shell", { command: "echo 14" }),
    "list_tickets --status open --priority urgent | jq length",
  );
  const { url, requests } = await scripted(t, (request, response) => {
    const prompt = request.messages[1].content;
    if (!prompt.includes("tag")) return (prompt.includes("email") ? lookUp : count)(request);
    response.statusCode = 500;
    return { error: { message: `\x1b[2Jbroken for ${request.headers.authorization}` } };
  });
  const args = ["replay", "templates/tasks.jsonc", "--demo", "--endpoint", url, "--model", "m"];
  const { code, stdout, stderr } = await mcpsh(args, { MCPSH_API_KEY: key });
  assert.match(stdout, /look up +direct +yes +yes +200 +80 +10 +2 +[\d.]+ s\nlook up +shell +yes +yes /);
  assert.match(stdout, /count +direct +yes +no .*\ncount +shell +yes +yes /);
  assert.match(stdout, /total +shell +2\/3 +2\/3 +400 +160 +20 +4 /);
  assert.match(stdout, /group \(shell\): HTTP 500: broken for Bearer \[hidden\]\n/);
  assert.deepEqual([code, stderr], [1, ""]);
  const [direct, , shell] = requests;
  assert.deepEqual([direct.url, direct.headers.authorization], ["/v1/chat/completions", `Bearer ${key}`]);
  assert.deepEqual([direct.tools.length, hasShell(direct), shell.tools.length], [9, false, 1]);
});

for (const mode of ["direct", "shell"]) {
  test(`${mode}: a tool that writes runs only when allowed, and each run starts afresh`, async (t) => {
    const script = relay(call("mcp_crm_delete_note", { id: "N-1" }), "[ ! -e mark ] && touch mark && delete_note N-1");
    const { url } = await scripted(t, script);
    const check = { calls: ["mcp_crm_delete_note"] };
    for (const allow of [[], ["mcp_crm_add_*"]]) {
      const { passed, refused, answer } = await work(url, mode, check, { allow });
      assert.deepEqual([passed, refused], [false, check.calls]);
      assert.match(answer ?? "", /not called/);
    }
    for (const allow of [["mcp_crm_delete_*"], ["*"]]) {
      assert.deepEqual((await work(url, mode, check, { allow })).faults, []);
    }
  });
}

test("turns are bounded", async (t) => {
  const { url, requests } = await scripted(t, () => call("shell", { command: "true" }));
  const { finished, passed, turns, inputTokens } = await work(url, "shell", {});
  assert.deepEqual([finished, passed, turns, inputTokens, requests.length], [false, false, 3, 300, 3]);
});

test("counts that are not reported stay unknown, and an echoed key is hidden", async (t) => {
  const { url } = await scripted(t, () => ({ ...say([{ text: `It is ${key}` }]), usage: { prompt_tokens: 7 } }));
  const { answer, inputTokens, cachedTokens } = await work(url, "shell", {});
  assert.deepEqual([answer, inputTokens, cachedTokens], ["It is [hidden]", 7, null]);
});

const faults = [
  [(_, response) => void response.writeHead(401).end(key.slice(0, 12)), /^HTTP 401: not authorized. Check \w+\.$/],
  [(_, response) => void response.writeHead(307, { location: "/elsewhere" }).end(), /redirect/],
  [(_, response) => void response.end("<html>"), /not a chat completion/],
  [() => ({ choices: [] }), /not a chat completion/],
  [() => ({ error: "overloaded" }), /overloaded/],
  [() => ({ choices: [{ message: { content: "half" }, finish_reason: "length" }] }), /cut short/],
  [(_, response) => void response.destroy(), /no answer \(/],
  [() => undefined, /no answer within 0.05 s/, { timeoutMs: 50 }],
] as const;
for (const [script, message, changes] of faults) {
  test(`an endpoint's fault is the run's result: ${message}`, async (t) => {
    const run = await work((await scripted(t, script)).url, "shell", {}, changes);
    assert.deepEqual([run.finished, run.passed], [false, false]);
    assert.match(run.faults.join(), message);
  });
}

test("there is no default endpoint", async () => {
  const { code, stderr } = await mcpsh(["replay", "templates/tasks.jsonc", "--demo", "--model", "m"]);
  assert.match(stderr, /--endpoint URL/);
  assert.equal(code, 2);
});

test("faulty tasks and misspelt tools are refused before any request", async () => {
  const tasksWith = (check) => readTasks(file("tasks.json", [{ prompt: "go", check }]));
  await assert.rejects(tasksWith({ contain: "a" }), /Did you mean "contains"/);
  await assert.rejects(tasksWith({ contains: [] }), /checks nothing/);
  await assert.rejects(tasksWith({ matches: "(" }), /tasks\[0\].check.matches/);
  await withTrial(await configFor({ demo: true }), "shell", [], async (trial) => {
    await assert.rejects(
      checkNames(trial, await tasksWith({ calls: "mcp_crm_get_tiket" }), []),
      /mean mcp_crm_get_ticket/,
    );
    await assert.rejects(checkNames(trial, [], ["crm_*"]), /--allow: "crm_\*" matches no tool/);
  });
});
