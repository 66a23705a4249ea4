import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const info = { name: "test", version: "1" };

export const bearer = (token?: string) => (token ? { authorization: `Bearer ${token}` } : {});

/** A client of either era that passes on the session handle, as a model would. */
export async function connect(
  era: string,
  url: string,
  { token, headers, onElicit, onListChanged }: Record<string, never> = {},
) {
  const capabilities = onElicit ? { elicitation: {} } : {};
  const options = { requestInit: { headers: { ...bearer(token), ...headers } } };
  const isLegacy = era === "legacy";
  const client = isLegacy
    ? new ClientV1(info, { capabilities })
    : new Client(info, {
        capabilities,
        versionNegotiation: { mode: { pin: "2026-07-28" } },
        listChanged: onListChanged && { tools: { onChanged: onListChanged, debounceMs: 0 } },
      });
  if (onElicit)
    client.setRequestHandler(isLegacy ? ElicitRequestSchema : "elicitation/create", ({ params }) => onElicit(params));
  if (onListChanged && isLegacy) client.setNotificationHandler(ToolListChangedNotificationSchema, onListChanged);
  const transport = new (isLegacy ? TransportV1 : StreamableHTTPClientTransport)(new URL(url), options);
  await client.connect(transport);
  const self = {
    client,
    transport,
    session: undefined as string | undefined,
    call: (params, more?) => (isLegacy ? client.callTool(params, undefined, more) : client.callTool(params, more)),
    async shell(command: string, more?): Promise<string> {
      const result = await self.call({ name: "shell", arguments: { command, session: self.session } }, more);
      const handle = result._meta?.["mcpsh/session"];
      self.session ??= handle;
      return result.content
        .slice(0, handle ? -1 : undefined)
        .map(({ text }) => text)
        .join("\n");
    },
  };
  return self;
}

/** A server in a process of its own, which logs its `url` as JSON on stderr. */
export async function spawnServer(args: string[], env = process.env) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const url = await new Promise<string>((resolve, reject) => {
    const lines = createInterface(child.stderr);
    const seen: string[] = [];
    lines.on("close", () => reject(new Error(seen.join("\n"))));
    lines.on("line", (line) => {
      seen.push(line);
      if (!line.includes('"listening"')) return;
      resolve(JSON.parse(line).url);
      lines.close();
      child.stderr.resume();
    });
  });
  return { url, child };
}

/** Sends each request to the next of `urls`, which may be changed meanwhile. */
export async function roundRobin(urls: string[]) {
  let next = 0;
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const onward = request(new URL(incoming.url, urls[next++ % urls.length]), { method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => outgoing.writableFinished || onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
}
