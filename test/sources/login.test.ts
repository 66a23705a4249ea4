import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { parseServers } from "../../src/interfaces/config/server-entry.js";
import { logIn, logOut } from "../../src/tools/sources/login.js";
import { userPaths } from "../../src/tools/sources/paths.js";
import { answerMcp, bodyOf, call, listen, open, reply, scratch } from "./support.js";

/** A server that takes the token "good", and records the forms posted to its authorization server. */
async function guarded(t, hasMetadata) {
  const forms = {};
  const url = await listen(t, async (request, response) => {
    const body = await bodyOf(request);
    if (request.url === "/as/registration") return reply(response, 201, { ...JSON.parse(body), client_id: "new" });
    if (request.url.startsWith("/as/")) {
      forms[request.url] = Object.fromEntries(new URLSearchParams(body));
      return reply(response, 200, { access_token: "good", refresh_token: "again", token_type: "Bearer" });
    }
    if (hasMetadata && request.url.startsWith("/.well-known/oauth-authorization-server")) {
      const names = ["authorization", "token", "revocation", "registration"];
      const endpoints = Object.fromEntries(names.map((name) => [`${name}_endpoint`, `${url}/as/${name}`]));
      return reply(response, 200, { issuer: url, response_types_supported: ["code"], ...endpoints });
    }
    if (request.url !== "/mcp") return reply(response, 404);
    if (request.headers.authorization !== "Bearer good") return reply(response, 401);
    answerMcp(response, JSON.parse(body || "{}"));
  });
  return { url, forms };
}

test("login takes a pasted address for Codex's registered callback, and logout revokes", async (t) => {
  const { url, forms } = await guarded(t, true);
  const oauth = { client_id: "c", callback_url: "https://box.test/done" };
  const config = join(scratch(), "config.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { s: { url: `${url}/mcp`, oauth, oauth_resource: "api://x" } } }));
  const mcpsh = (...args) => promisify(execFile)(process.execPath, ["dist/cli/main.js", ...args, "--config", config]);
  const login = mcpsh("login", "s", "--no-browser");
  const page = new URL(/http\S+/.exec(await once(login.child.stdout, "data"))[0]);
  const back = `${page.searchParams.get("redirect_uri")}?code=abc&state=`;
  login.child.stdin.write(`${page}\n${back}other\n  ${back}${page.searchParams.get("state")}#_ \r\n`);
  const { stdout, stderr } = await login;
  assert.match(stdout, /Signed in to s/);
  assert.equal(stderr.match(/not this login's/g).length, 2);
  const { code, redirect_uri, resource } = forms["/as/token"];
  assert.deepEqual([code, redirect_uri, resource], ["abc", oauth.callback_url, "api://x"]);
  assert.match((await mcpsh("logout", "s")).stdout, /deleted and revoked/);
  assert.deepEqual(forms["/as/revocation"], { token: "again", client_id: "c" });
  assert.match((await open(t, { url: `${url}/mcp`, oauth: { clientId: "c" } })).status.fix, /mcpsh login/);
});

test("a server given by --url is told how to log in, and can", async (t) => {
  const { url } = await guarded(t, true);
  const mcpsh = (...args) =>
    promisify(execFile)(process.execPath, ["dist/cli/main.js", "--url", `${url}/mcp`, ...args]);
  assert.match((await mcpsh("call", "mcp_server_t").catch((error) => error)).stderr, /mcpsh login --url URL/);
  const login = mcpsh("login", "--no-browser");
  const { searchParams } = new URL(/http\S+/.exec(await once(login.child.stdout, "data"))[0]);
  await fetch(`${searchParams.get("redirect_uri")}?code=abc&state=${searchParams.get("state")}`);
  await login;
  assert.equal((await mcpsh("call", "mcp_server_t")).stdout, "done\n");
  assert.match((await mcpsh("logout")).stdout, /deleted and revoked/);
});

test("Gemini's endpoints serve where no metadata is published, and its redirectUri is listened on", async (t) => {
  const { url, forms } = await guarded(t, false);
  const oauth = {
    enabled: true,
    clientId: "c",
    clientSecret: "hush",
    authorizationUrl: `${url}/as/page`,
    tokenUrl: `${url}/as/token`,
    redirectUri: "http://127.0.0.1/oauth/callback",
    audiences: ["a"],
    tokenParamName: "token",
  };
  const { s } = parseServers({ s: { httpUrl: `${url}/mcp`, oauth } }, true);
  await logIn(s, async ({ pathname, searchParams: query }) => {
    assert.deepEqual([pathname, query.get("audience")], ["/as/page", "a"]);
    assert.match(query.get("redirect_uri"), /^http:\/\/127.0.0.1:\d+\/oauth\/callback$/);
    await fetch(`${query.get("redirect_uri")}?code=abc&state=${query.get("state")}&iss=https://issuer.test`);
  });
  assert.equal(forms["/as/token"].client_secret, "hush");
  assert.equal(await call(await open(t, s), "t"), "done");
});

test("a login that release 0.1 saved still opens, until logout", async (t) => {
  const server = { url: `${(await guarded(t, false)).url}/mcp` };
  const name = createHash("sha256").update(`["${server.url}",null]`).digest("hex").slice(0, 40);
  const file = join(userPaths().tokens, `${name}.json`);
  mkdirSync(userPaths().tokens, { recursive: true });
  writeFileSync(file, '{"loginId":"1","tokens":{"access_token":"good","token_type":"Bearer"},"version":1}');
  assert.equal(await call(await open(t, server), "t"), "done");
  assert.deepEqual([await logOut(server), await logOut(server)], ["deleted", "none"]);
  assert.doesNotMatch(readFileSync(file, "utf8"), /good/);
});
