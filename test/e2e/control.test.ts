import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connected, clients, fixture, project, until } from "./harness.js";

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

test("a new script is not held up by an approval that its client abandoned", async () => {
  const place = project((folder) => ({ mcpServers: { t: fixture(folder) }, policy: { ask: ["mcp_t_drop"] } }));
  const mcp = await clients.v2(place, { onElicit: () => Promise.reject(new Error("the dialog was closed")) });
  after(() => mcp.client.close());
  await assert.rejects(mcp.shell("x=kept; drop --id 1; put --id 2"));
  await sleep(1100);
  assert.equal((await mcp.shell("put --id $x", { timeout: 10_000 })).text, "put kept\n");
  assert.deepEqual(place.log(), ["put kept"]);
});

for (const [line, connect] of Object.entries(clients)) {
  describe(`approvals, questions and changes through serve, with the ${line} client`, () => {
    const place = project((folder) => ({
      mcpServers: { t: fixture(folder) },
      bashOptions: { toolList: ["mcp_t_grow*"], toolExclusionMode: "BlackList" },
      policy: { ask: ["mcp_t_drop"], askTimeoutMs: 1500 },
    }));
    let mcp: Connected;
    let answer: (params) => unknown;
    let changes = 0;
    const logged = async (work) => {
      const { length } = place.log();
      return { ...(await work()), log: place.log().slice(length) };
    };
    before(async () => {
      mcp = await connect(place, { onElicit: (params) => answer(params), onListChanged: () => void changes++ });
    });
    after(() => mcp.client.close());

    test("a run is parked for each approval and resumed, so nothing happens twice", async () => {
      const asked = [];
      answer = ({ message }) => ({
        action: asked.push(message) === 2 ? "decline" : "accept",
        content: { approve: true },
      });
      const { text, log } = await logged(() =>
        mcp.shell("put --id 0; for i in 1 2 3; do drop --id $i; done | wc -l; put --id 4"),
      );
      assert.equal(asked[0], 'Allow mcp_t_drop?\n{\n  "id": "1"\n}');
      assert.deepEqual(log, ["put 0", "drop 1", "drop 3", "put 4"]);
      assert.match(text, /^put 0\n.*declined.*\n2\nput 4\nTool calls.*Not called: mcp_t_drop \{"id":"2"\}/s);
    });

    test("a server's question in mid-pipeline reaches the client", async () => {
      answer = ({ message }) => ({ action: "accept", content: { name: message } });
      const { text, log } = await logged(() => mcp.shell("put --id 5 > /dev/null; greet | tr a-z A-Z"));
      assert.deepEqual([text, log], ["HELLO WHO?\n", ["put 5"]]);
    });

    test("a yes that comes too late calls nothing", async () => {
      answer = () => sleep(1800, { action: "accept", content: { approve: true } });
      const { text, log } = await logged(() => mcp.shell("drop --id 6"));
      assert.match(text, /no answer came.*\[exit 126\]/s);
      assert.deepEqual(log, []);
    });

    test("a long loop of approvals ends in an answer", async () => {
      answer = () => ({ action: "accept", content: { approve: true } });
      const { text, log } = await logged(() => mcp.shell("for i in {1..12}; do drop --id $i || break; done"));
      assert.equal(log.length, line === "v1" ? 12 : 10);
      assert.match(text, line === "v1" ? /drop 12\n$/ : /do the rest in another call/);
    });

    test("a cancelled call is cancelled upstream", async () => {
      const cancellation = new AbortController();
      const call = mcp.shell("stall", { signal: cancellation.signal });
      await until(() => place.log().includes("stalling"));
      cancellation.abort();
      await assert.rejects(call);
      await until(() => place.log().includes("cancelled"));
    });

    test("a new direct tool is announced", async () => {
      await mcp.client.listTools();
      await mcp.call({ name: "mcp_t_grow", arguments: {} });
      await until(() => changes > 0);
      assert.equal((await mcp.client.listTools()).tools.at(-1).name, "mcp_t_grown");
    });

    test("a client without elicitation is refused, and its going ends the sources", async () => {
      const plain = await connect(place);
      const { text } = await plain.shell("pid; drop");
      await plain.client.close();
      assert.match(text, /^\d+\n.*no one can be asked.*\[exit 126\]/s);
      await until(() => !isAlive(Number.parseInt(text, 10)));
    });
  });
}
