import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import openInBrowser from "open";
import { messageOf } from "../../bash/runtime/errors.js";
import { examine } from "../../tools/sources/examine.js";
import { logIn } from "../../tools/sources/login.js";
import type { HttpServer } from "../../tools/sources/server-config.js";
import { sourceFlags } from "./flags.js";
import { configFor, type SourceChoice } from "./open.js";
import { print } from "./this-process.js";

export const loginFlags = { config: sourceFlags.config, url: sourceFlags.url, help: sourceFlags.help } as const;
const options = { ...loginFlags, "no-browser": { type: "boolean" } } as const;

const usage = `Signs in to a remote source with OAuth.

Usage: mcpsh login SOURCE [--config FILE] [--no-browser]
       mcpsh login --url URL [--no-browser]

With --no-browser it only prints the address to open. If the browser is on another
machine, paste the address that it ends at.
`;

/** Where there is no browser, or no program to start one, the printed address serves. */
async function browse(url: URL): Promise<void> {
  const opener = await openInBrowser(url.href).catch(() => {});
  opener?.on("error", () => {});
}

/** The one source that the operands or `--url` name. */
export async function sourceWithLogin(
  command: string,
  operands: string[],
  { config, url }: SourceChoice,
): Promise<{ name: string; server: HttpServer }> {
  const servers = Object.entries((await configFor({ config, url })).mcpServers);
  const wanted = url === undefined ? operands : ["server", ...operands];
  const [name, server] = servers.find(([name]) => wanted.length === 1 && name === wanted[0]) ?? [];
  if (name === undefined || !server || !("url" in server)) {
    const remote = servers.filter(([, server]) => "url" in server).map(([name]) => name);
    throw new Error(`${command} takes one source that has a "url". The config has: ${remote.join(", ") || "none"}.`);
  }
  if (server.oauth === false || server.oauth?.grant === "client_credentials") {
    throw new Error(`${name} has no login: its credentials come from the config.`);
  }
  return { name, server };
}

/** Over SSH the browser is on another machine, and cannot reach our port. */
function acceptPasted(finish: (address: string) => boolean): void {
  process.stdout.write("If the browser ends at a page that does not load, paste that page's address here.\n");
  const lines = createInterface({ input: process.stdin, terminal: false }).on("line", (line) => {
    if (finish(line)) lines.close();
    else if (line.trim()) process.stderr.write("That is not this login's address. Paste all of it, with its code.\n");
  });
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return print(usage);
  const { name, server } = await sourceWithLogin("login", positionals, values);

  // The server's refusal says which scopes to ask for, and where.
  const { status: before } = await examine(name, server);
  try {
    if (before.state === "failed" && !before.fix?.includes("mcpsh login")) {
      throw new Error(`${before.cause}. ${before.fix ?? ""}`);
    }
    await logIn(server, async (url, finish) => {
      process.stdout.write(`To sign in to ${name}, open:\n${url}\n`);
      acceptPasted(finish);
      if (!values["no-browser"]) await browse(url);
    });
    const { status, tools } = await examine(name, server);
    if (status.state === "failed") throw new Error(`it still fails with the new token: ${status.cause}`);
    return print(`Signed in to ${name}. Tools: ${tools}.\n`);
  } catch (error) {
    process.stderr.write(`mcpsh: cannot sign in to ${name}: ${messageOf(error)}\n`);
    return 1;
  }
}
