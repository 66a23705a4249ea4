// The program that the official conformance suite runs: our own source and login, with a stand-in for the browser.
import { logIn } from "../../src/tools/sources/login.js";
import { McpSource } from "../../src/tools/sources/mcp-source.js";
import type { HttpServer } from "../../src/tools/sources/server-config.js";

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const server: HttpServer = {
  url: process.argv.at(-1) as string,
  cacheDuration: 0,
  oauth: {
    grant: scenario.includes("client-credentials") ? "client_credentials" : "authorization_code",
    clientId: given.client_id,
    clientSecret: given.client_secret,
    privateKey: given.private_key_pem,
    algorithm: given.signing_algorithm,
    // In these two, the suite's own metadata breaks RFC 8414, which we refuse by default.
    skipIssuerCheck: /metadata-var[23]/.test(scenario),
    // The suite expects this as the client's id. Nothing fetches it.
    clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
  },
};

/** Calls every tool, and gives the fix for the failure if there is one. */
async function useTools(): Promise<string | undefined> {
  const source = new McpSource("suite", server);
  try {
    await source.listed();
    if (source.status.state === "failed") return `${source.status.cause}. ${source.status.fix}`;
    const onQuestion = async () => ({ action: "accept" as const, content: {} });
    for (const tool of source.tools) {
      const args = tool.name === "add_numbers" ? { a: 2, b: 3 } : {};
      await source.call(tool, args, { signal: AbortSignal.timeout(20_000), onQuestion });
    }
  } catch (error) {
    return `${error.message}. ${error.fix}`;
  } finally {
    await source.close();
  }
}

let failure = await useTools();
for (let logins = 0; logins < 2 && failure?.includes("mcpsh login"); logins++) {
  await logIn(server, (url) => fetch(url));
  failure = await useTools();
}
if (failure) throw new Error(failure);
