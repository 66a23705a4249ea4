import { existsSync } from "node:fs";
import { parse } from "node:path";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import { literal } from "../../tools/sources/variables.js";
import type { SentList } from "./inventory.js";
import { readSavedList } from "./saved-list.js";

export interface Operands {
  mcpServers: Record<string, ServerConfig>;
  saved: SentList[];
}

/** The sources that a command line names: URLs, saved lists and one server command. */
export async function readOperands(operands: readonly string[], [command, ...args]: string[]): Promise<Operands> {
  const taken = new Set<string>();
  const claim = (stem: string): string => {
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
    taken.add(name);
    return name;
  };
  const servers = new Map<string, ServerConfig>();
  const saved: SentList[] = [];
  for (const operand of operands) {
    // Only the host is shown, since the rest of a URL may hold a key.
    if (/^https?:\/\//i.test(operand)) servers.set(claim(hostOf(operand)), { url: literal(operand) });
    else if (existsSync(operand)) saved.push(await readSavedList(claim(parse(operand).name), operand));
    else throw new Error(`${operand}: no such file. A URL starts with http, and a server's command goes after --.`);
  }
  // The user's shell has already done any expansion that was meant.
  if (command !== undefined) servers.set(claim("server"), { command: literal(command), args: args.map(literal) });
  return { mcpServers: Object.fromEntries(servers), saved };
}

function hostOf(url: string): string {
  if (!URL.canParse(url)) throw new Error("that URL is not valid. Write it as https://HOST/PATH.");
  return new URL(url).hostname;
}
