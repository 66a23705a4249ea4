import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { test } from "node:test";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { namesOf, upstream } from "../support/shells.js";
import { bearer } from "./clients.js";
import { ana, atEnd, auth, bo, client, eras, post, serve } from "./harness.js";

const ping = { method: "ping" };

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("it refuses to be reached from outside without auth", async () => {
  await assert.rejects(serve({}, "0.0.0.0"), /serving on 0.0.0.0 needs "auth"/);
  await assert.rejects(serve({ gateway: { publicUrl: "https://mcp.test/mcp" } }), /needs "auth"/);
  await assert.rejects(serve({ auth: { tokens: [] } }), /needs tokens or jwt/);
});

test("a short token works, with a warning that names its subject and not the token", async () => {
  const tokens = [
    { token: "§", subject: "ana" },
    { token: crypto.randomUUID(), subject: "bo" },
  ];
  const { url, logged } = await serve({ auth: { tokens } });
  const warnings = logged.filter(({ level }) => level === "warn").map(({ message }) => message);
  assert.match(warnings.join("\n"), /^auth\.tokens: .*guessed: those of ana\. [^§\n]*$/);
  assert.equal((await post(url, ping, bearer("§"))).status, 200);
});

test("Host and Origin are checked", async () => {
  const { url } = await serve({ gateway: { allowedHosts: ["mcp.test"], allowedOrigins: ["https://app.test"] } });
  const statusWith = async (headers) => (await once(get(url, { headers }), "response"))[0].resume().statusCode;
  assert.equal(await statusWith({ host: "other.test" }), 403);
  assert.equal(await statusWith({ host: "mcp.test" }), 405);
  for (const origin of ["https://other.test", "http://app.test", "null"])
    assert.equal(await statusWith({ origin }), 403);
  const allowed = await post(url, ping, { origin: "https://app.test" });
  assert.deepEqual([allowed.status, allowed.headers.get("access-control-allow-origin")], [200, "https://app.test"]);
});

test("without a valid token the answer is 401, and no token is logged or passed on", async () => {
  const seen = [];
  const source = await listen((request, response) => {
    seen.push(request.headers);
    response.writeHead(500).end();
  });
  const { url, at, logged } = await serve({ auth, mcpServers: { web: { url: source } } });
  for (const token of [undefined, "ana-token2", "ana-toke"]) {
    const response = await post(url, ping, bearer(token));
    assert.equal(response.status, 401);
    assert.match(response.headers.get("www-authenticate"), /^Bearer .*resource_metadata=".*protected-resource\/mcp"$/);
  }
  assert.equal((await fetch(at("/files"))).status, 401);
  for (const path of ["/healthz", "/readyz"]) assert.equal((await fetch(at(path))).status, 200);
  assert.match(await (await client("modern", url, ana)).shell("whoami; mcp_web_x"), /^caller: ana/);
  assert.ok(seen.length > 0 && logged.some(({ caller, rpc }) => caller === "ana" && rpc === "server/discover"));
  assert.doesNotMatch(JSON.stringify([logged, seen]), /ana-tok/);
});

test("a JWT needs the issuer's signature, the audience, an expiry and a subject", async () => {
  const [keys, otherKeys] = [await generateKeyPair("ES256"), await generateKeyPair("ES256")];
  const jwks = { keys: [await exportJWK(keys.publicKey)] };
  let isUp = false;
  const issuer = await listen((request, response) => {
    const body = request.url === "/keys" ? jwks : { issuer, jwks_uri: `${issuer}/keys` };
    response.writeHead(isUp ? 200 : 500, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const { url, at, logged } = await serve({ auth: { jwt: { issuer, audience: "mcpsh" } }, scopes: { read: ["x"] } });
  const claims = { iss: issuer, aud: "mcpsh", sub: "cy", scope: "read more", exp: Date.now() / 1000 + 600 };
  const sign = (changes, key = keys.privateKey, alg = "ES256") =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg }).sign(key);
  const token = await sign({});
  assert.equal((await post(url, ping, bearer(token))).status, 503);
  assert.match(logged.find(({ level }) => level === "error").message, /Set auth.jwt.jwksUrl/);
  isUp = true;
  assert.match(await (await client("legacy", url, { token })).shell("whoami"), /^caller: cy\nscopes: read more\n/);
  const changes = [{ iss: "https://other.test" }, { aud: "other" }, { exp: 1 }, { exp: undefined }, { sub: undefined }];
  const invalid = [
    ...changes.map((change) => sign(change)),
    sign({}, otherKeys.privateKey),
    sign({}, new Uint8Array(32), "HS256"),
    new UnsecuredJWT(claims).encode(),
    "a.b.c",
  ];
  for (const bad of await Promise.all(invalid)) assert.equal((await post(url, ping, bearer(bad))).status, 401);
  for (const suffix of ["", "/mcp"]) {
    assert.deepEqual(await (await fetch(at(`/.well-known/oauth-protected-resource${suffix}`))).json(), {
      resource: url,
      authorization_servers: [issuer],
      scopes_supported: ["read"],
      bearer_methods_supported: ["header"],
    });
  }
});

for (const era of eras) {
  test(`${era}: scopes decide what a caller has, and headers only narrow it`, async () => {
    const log = [];
    const { url } = await serve({
      auth,
      mcpServers: { a: upstream({ read: {}, drop: {} }, { log }), b: upstream({ send: {} }, { log }) },
      bashOptions: { toolList: ["mcp_a_*"] },
      scopes: { ana: ["mcp_a_read"], bo: ["mcp_*"] },
    });
    const as = (who, headers = {}) => client(era, url, { ...who, headers });
    const listed = async (session) => namesOf((await session.client.listTools()).tools);

    const wishful = await as(ana, { "x-cortex-backends": "a,b" });
    assert.deepEqual(await listed(wishful), ["shell"]);
    assert.match(await wishful.shell("mcp_a_read; mcp_a_drop"), /^read\n.*command not found/);
    assert.equal((await wishful.call({ name: "mcp_b_send" })).isError, true);

    assert.deepEqual(await listed(await as(bo)), ["shell", "mcp_b_send"]);
    assert.deepEqual(await listed(await as(bo, { "x-cortex-tool-mode": "search" })), [
      "shell",
      "find_tools",
      "mcp_b_send",
    ]);
    assert.match(await (await as(bo, { "x-cortex-backends": "b" })).shell("mcp_a_drop"), /command not found/);
    assert.match(await (await as(bo, { "x-cortex-backends": "" })).shell("whoami"), /sources: none/);
    assert.deepEqual(log, ["read"]);
  });
}
