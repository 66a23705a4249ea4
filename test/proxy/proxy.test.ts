// Every kind of request that mcpsh makes, through a real proxy on loopback.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { createServer as createSocketServer } from "node:net";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { jwtVerifier } from "../../src/interfaces/gateway/auth/jwt.js";
import { answerMcp, bodyOf, listen, reply, scratch, until } from "../sources/support.js";

const skip = spawnSync("tinyproxy", ["-v"]).error && "tinyproxy is not installed (Debian: tinyproxy-bin)";

async function freePort() {
  const server = createSocketServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function mcpsh(config, env) {
  const file = join(scratch(), "config.json");
  writeFileSync(file, JSON.stringify(config));
  const args = ["dist/cli/main.js", "--config", file, "-c", "mcp_s_t"];
  const run = promisify(execFile)(process.execPath, args, { env: { MCPSH_HOME: scratch(), ...env } });
  const { stdout, stderr } = await run.catch((error) => error);
  return stdout + stderr;
}

const serveMcp = async (request, response) => answerMcp(response, JSON.parse((await bodyOf(request)) || "{}"));

/** A server that answers only what came through the proxy. */
const behindProxy = (t, handler) =>
  listen(t, (request, response) => (request.headers.via ? handler(request, response) : reply(response, 418)));

describe("through tinyproxy", { skip }, () => {
  let child = null;
  let address = "";
  let log = "";
  before(async () => {
    const port = await freePort();
    const file = join(scratch(), "tinyproxy.conf");
    writeFileSync(file, `Port ${port}\nListen 127.0.0.1\nAllow 127.0.0.1\nBasicAuth ana hunter2\nLogLevel Info\n`);
    child = spawn("tinyproxy", ["-d", "-c", file]);
    child.stdout.on("data", (text) => (log += text));
    await until(() => log.includes("Accepting connections"));
    address = `ana:hunter2@127.0.0.1:${port}`;
  });
  after(() => child.kill());

  test("a source, its OAuth and the policy webhook", async (t) => {
    const paths = new Set();
    const url = await behindProxy(t, (request, response) => {
      paths.add(request.url);
      if (request.url.startsWith("/.well-known")) return reply(response, 404);
      if (request.url === "/token") return reply(response, 200, { access_token: "good", token_type: "Bearer" });
      if (request.url === "/hook") return reply(response, 200);
      return request.headers.authorization === "Bearer good" ? serveMcp(request, response) : reply(response, 401);
    });
    const oauth = { grant: "client_credentials", clientId: "a", clientSecret: "b" };
    const config = { mcpServers: { s: { url: `${url}/mcp`, oauth } }, policy: { webhook: { url: `${url}/hook` } } };
    assert.equal(await mcpsh(config, { http_proxy: address }), "done\n");
    assert.ok(paths.has("/token") && paths.has("/hook"));
    const exempting = (NO_PROXY) => mcpsh(config, { HTTP_PROXY: `http://${address}`, NO_PROXY });
    for (const list of ["a.test,127.0.0.1", "::1/128, 127.0.0.0/8"]) assert.match(await exempting(list), /HTTP 418/);
    assert.equal(await exempting("127.1.0.0/16,127.0.0.0/99,a.test/8"), "done\n");
  });

  test("HTTPS is tunnelled, and a refusal or a dead proxy is named without its password", async (t) => {
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratch(), name));
    const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
    const files = ["-nodes", "-keyout", key, "-out", cert];
    execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", ...files, ...subject], { stdio: "ignore" });
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, serveMcp).listen(0, "127.0.0.1");
    await once(server, "listening");
    t.after(() => server.close().closeAllConnections());
    const host = `127.0.0.1:${server.address().port}`;
    const through = (proxy) =>
      mcpsh({ mcpServers: { s: { url: `https://${host}` } } }, { HTTPS_PROXY: proxy, NODE_EXTRA_CA_CERTS: cert });
    assert.equal(await through(`http://${address}`), "done\n");
    await until(() => log.includes(`CONNECT ${host}`));
    assert.match(await through(address.replace("ana:hunter2@", "")), /the proxy refused the request \(HTTP 407\)/);
    const dead = await through(`ana:hunter2@127.0.0.1:${await freePort()}`);
    assert.match(dead, /the proxy cannot be reached.*NO_PROXY/s);
    assert.doesNotMatch(dead, /hunter2/);
  });

  test("the gateway's keys", async (t) => {
    const { publicKey, privateKey } = await generateKeyPair("ES256");
    const keys = [await exportJWK(publicKey)];
    const issuer = await behindProxy(t, ({ url }, response) =>
      reply(response, 200, url === "/keys" ? { keys } : { issuer, jwks_uri: `${issuer}/keys` }),
    );
    const claims = { iss: issuer, aud: "gateway", sub: "ana", exp: Date.now() / 1000 + 60 };
    const token = await new SignJWT(claims).setProtectedHeader({ alg: "ES256" }).sign(privateKey);
    const { env } = process;
    process.env = { HTTP_PROXY: address };
    t.after(() => Object.assign(process, { env }));
    assert.equal((await jwtVerifier({ issuer, audience: "gateway" })(token)).subject, "ana");
  });
});
