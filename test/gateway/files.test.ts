import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { describe, test } from "node:test";
import { storeKinds } from "../storage/stores.js";
import { bearer } from "./clients.js";
import { ana, auth, bo, client, serve } from "./harness.js";

for (const { kind, options, create } of storeKinds) {
  async function deploy(limits = {}) {
    const { url, at } = await serve({
      auth,
      limits,
      store: await create(),
      bashOptions: { allowDataPersistence: true },
    });
    const api = (method, path, body?, who = ana) =>
      fetch(at(`/files${path}`), { method, body, headers: bearer(who.token), duplex: "half" });
    const status = async (...args) => (await api(...args)).status;
    const list = async (who?) => (await (await api("GET", "", undefined, who)).json()).files.map(({ path }) => path);
    return { url, at, api, status, list };
  }

  describe(`the file API on the ${kind} store`, options, () => {
    test("it shares the caller's workspace with their sessions, and with no one else", async () => {
      const { url, api, status, list } = await deploy();
      const session = await client("modern", url, ana);
      await session.shell("echo 1 > old");
      const bytes = randomBytes(2_500_000);
      assert.equal(await status("PUT", "/in/caf%C3%A9%20.bin", bytes), 201);
      assert.equal(await session.shell("cp 'in/café .bin' copy; wc -c < copy"), "2500000\n");
      assert.ok(bytes.equals(Buffer.from(await (await api("GET", "/copy")).arrayBuffer())));
      assert.deepEqual(await list(), ["copy", "in", "in/café .bin", "old"]);
      assert.deepEqual([await list(bo), await status("GET", "/old", undefined, bo)], [[], 404]);
      assert.deepEqual([await status("PUT", "/old", "2"), await status("DELETE", "/in")], [200, 409]);
      assert.deepEqual([await status("DELETE", "/in?recursive=true"), await status("DELETE", "/copy")], [204, 204]);
      assert.equal(await session.shell("ls; cat old"), "old\n2");
    });

    test("the end users of one caller each have their own workspace", async () => {
      const { url, list } = await deploy();
      const host = await client("modern", url, ana);
      const asUser = async (user, conversation, command) => {
        const _meta = { _aiv_external_user_id: user, _aiv_conversation_token: conversation };
        return (await host.call({ name: "shell", arguments: { command }, _meta })).content[0].text;
      };
      await asUser("u1", "c1", "echo private > note");
      assert.equal(await asUser("u1", "c2", "cat note"), "private\n");
      assert.equal(await asUser("u2", "c3", "ls; echo end"), "end\n");
      assert.match(await asUser("u2", "c1", "cat note"), /No such file/);
      assert.deepEqual(await list(), []);
    });

    test("bad paths and large bodies are refused, and change nothing", async () => {
      const { url, at, status, list } = await deploy({ storageSize: 20_000, valueSize: 15_000 });
      await (await client("modern", url, ana)).shell("mkdir d; ln -s /tmp link; seq 2000 > f");
      for (const path of ["", "/d/", "/..%2Fx", "/a%00", "/%ff", `/${"n".repeat(256)}`, "/.out/1"]) {
        assert.equal(await status("PUT", path, "x"), 400, path);
      }
      for (const path of ["/d", "/f/x", "/link/x"]) assert.equal(await status("PUT", path, "x"), 409, path);
      assert.equal(await status("PUT", "/full", "x".repeat(12_000)), 413);
      assert.equal(await status("PUT", "/streamed", new Blob(["x".repeat(16_000)]).stream()), 413);
      const headers = { ...bearer(ana.token), "content-length": 2 ** 30 };
      const announced = request(at("/files/huge"), { method: "PUT", headers });
      announced.flushHeaders();
      assert.equal((await once(announced, "response"))[0].statusCode, 413);
      announced.on("error", () => {}).destroy();
      assert.deepEqual(await list(), ["d", "f", "link"]);
    });
  });
}

test("without persistence it says what to set", async () => {
  const response = await fetch((await serve()).at("/files"));
  assert.equal(response.status, 404);
  assert.match((await response.json()).error, /allowDataPersistence/);
});
