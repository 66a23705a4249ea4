import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { fieldsOf, isObject, type JsonObject, listOf, valueAt } from "../../bash/text/json.js";
import { shortList } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { userPaths } from "../../tools/sources/paths.js";
import { literal } from "../../tools/sources/variables.js";
import { chooseConfig } from "../config/choose.js";
import { clientOf } from "../config/clients/index.js";
import { readDocument } from "../config/document.js";
import type { KeyChange } from "../config/edit/edit.js";
import { revise, saveText } from "../config/edit/file.js";
import { inFile } from "../config/errors.js";
import { parseServers } from "../config/server-entry.js";
import { readEnvFlag, sourceFlags, splitAtDashes } from "./flags.js";
import { isWebAddress } from "./one-server.js";
import { print } from "./this-process.js";

const fileFlags = { config: sourceFlags.config, help: sourceFlags.help } as const;
const addFlags = {
  ...fileFlags,
  header: { type: "string", multiple: true },
  env: { type: "string", multiple: true },
} as const;

const usage = `Adds a server to the config, or removes one. Comments and layout are kept.

Usage:
  mcpsh add NAME URL [--header 'NAME: VALUE']...
  mcpsh add NAME [--env NAME[=VALUE]]... -- COMMAND [ARG]...
  mcpsh remove NAME

--config FILE names another config than your own. To keep a secret out of the file, write it as
'\${VARIABLE}' in single quotes, or give --env with a name alone.
`;

export async function run(args: string[]): Promise<number> {
  const [own, program = []] = splitAtDashes(args);
  const { values, positionals } = parseArgs({ args: own, options: addFlags, allowPositionals: true });
  if (values.help) return print(usage);
  const [name, ...address] = positionals;

  const [url = ""] = address;
  const isRemote = address.length === 1 && isWebAddress(url) && program.length === 0;
  if (!name || !(isRemote || (address.length === 0 && program.length > 0))) {
    throw new Error("add takes NAME and an http(s) URL, or NAME -- COMMAND [ARG]...");
  }
  if (isRemote ? values.env : values.header) throw new Error("--header is for a URL, and --env for a command.");
  const value = isRemote ? remoteEntry(url, values.header) : programEntry(program, values.env);
  parseServers({ [name]: value });
  const { path, servers } = await openConfig(values.config);
  if (Object.hasOwn(servers, name))
    throw new Error(`${path} already has ${name}. Choose another name, or first: mcpsh remove ${name}`);
  await save(path, [{ key: ["mcpServers", name], value }]);
  const sameConfig = values.config === undefined ? "" : ` --config ${quoteIfNeeded(values.config)}`;
  return print(`Added ${name} to ${path}. See its tools with: mcpsh help ${name}${sameConfig}\n`);
}

export async function remove(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: fileFlags, allowPositionals: true });
  if (values.help) return print(usage);
  const [name] = positionals;
  if (name === undefined || positionals.length > 1) throw new Error("remove takes the name of one server.");
  const { path, document, servers } = await openConfig(values.config);
  if (!Object.hasOwn(servers, name)) {
    throw new Error(`${path} has no server named ${name}. It has: ${shortList(Object.keys(servers)) || "none"}`);
  }
  const sections = Object.keys(fieldsOf(document.clients));
  const inSections = sections.flatMap((client): KeyChange[] => {
    const [sources, own] = [
      ["clients", client, "sources"],
      ["clients", client, "mcpServers", name],
    ];
    const isListed = listOf(valueAt(document, sources)).includes(name);
    return [{ key: own }, ...(isListed ? [{ key: sources, drop: name }] : [])];
  });
  await save(path, [{ key: ["mcpServers", name] }, ...inSections]);
  return print(`Removed ${name} from ${path}.\n`);
}

async function openConfig(
  named: string | undefined,
): Promise<{ path: string; document: JsonObject; servers: JsonObject }> {
  const path = resolve(chooseConfig(named) ?? userPaths().config);
  const document = existsSync(path) ? await inFile(path, () => readDocument(path)) : {};
  const { mcpServers = clientOf(document, path) ? undefined : {} } = document;
  if (!isObject(mcpServers))
    throw new Error(`${path} keeps its servers in another program's form. Change it there, or by hand.`);
  return { path, document, servers: mcpServers };
}

async function save(path: string, changes: KeyChange[]): Promise<void> {
  for (const { text } of await revise(changes.map((change) => ({ ...change, path })))) await saveText(path, text);
}

/** A flag is not quoted back: it may hold a secret. */
function remoteEntry(url: string, flags: string[] | undefined): JsonObject {
  const headers = flags?.map((flag) => {
    const [, name, value] = /^([\w-]+): *(.*)$/.exec(flag) ?? [];
    if (name === undefined) throw new Error("--header takes 'NAME: VALUE'.");
    return [name, value];
  });
  return { url, ...(headers && { headers: Object.fromEntries(headers) }) };
}

function programEntry(words: string[], flags: string[] | undefined): JsonObject {
  const env = flags?.map(readEnvFlag).map(([name, value = `\${env:${name}}`]) => [name, value]);
  const [command, ...args] = words.map(withAbsolutePath);
  return { command, ...(args.length > 0 && { args }), ...(env && { env: Object.fromEntries(env) }) };
}

/** The server will be started from other folders too, so a word that can only be a path here is made absolute. */
function withAbsolutePath(word: string): string {
  const isPath = /^\.\.?($|[/\\])/.test(word) || (/\/|\.\w+$/.test(word) && existsSync(word));
  return isPath ? literal(resolve(word)) : word;
}
