import { parseArgs } from "node:util";
import { withHome } from "../../../tools/sources/variables.js";
import { Engine } from "../../library/engine.js";
import { ShellSession } from "../../library/session.js";
import { findResident } from "../../resident/join.js";
import { recordedNames } from "../../resident/records.js";
import { runFlags, type ShellChoice, sessionOf, shellFlags, usage } from "../flags.js";
import { configFor } from "../open.js";
import type { HostChannel } from "../sessions/remote.js";
import { type Suggestions, suggestInSession } from "./tool-names.js";

const subcommands = usage.match(/(?<=^ {2}mcpsh )[a-z]+/gm) ?? [];

/** What may stand after `words`, the arguments of mcpsh so far. */
export async function suggest(words: string[], word: string, shells: string[]): Promise<Suggestions> {
  const { tokens } = parseArgs({ args: words, options: shellFlags, strict: false, tokens: true });
  const operands = tokens.filter((token) => token.kind === "positional");
  const [command, operand] = operands.map(({ value }) => value);
  // After the name of a tool, every word is the tool's.
  const toolIndex = command === "call" ? operands[1]?.index : undefined;
  const { values } = parseArgs({
    args: words.slice(0, toolIndex).map(expandWord),
    options: runFlags,
    strict: false,
  });
  const choice = Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value !== true || name === "demo"),
  ) as ShellChoice;
  if (toolIndex !== undefined) return fromTools(choice, ["call", ...words.slice(toolIndex)], word);

  const last = tokens.at(-1);
  const [, attached] = /^--([\w-]+)=/.exec(word) ?? [];
  const flag =
    attached ?? (last?.kind === "option" && last.value === undefined && takesValue(last.name) ? last.name : undefined);
  if (flag !== undefined) {
    const start = attached ? `--${attached}=` : "";
    const found = await valuesOf(flag, choice, word.slice(start.length));
    return found === "files" ? found : found.map((value) => start + value);
  }
  if (word.startsWith("-")) return flagsOf(command);
  if (command === undefined) return word.includes("/") || word.startsWith(".") ? "files" : subcommands;
  if (command === "sessions") return operand === undefined ? ["stop"] : recordedNames();
  if (command === "search") return [];
  if (operand !== undefined)
    return ["help", "completion", "remove", "login", "logout"].includes(command) ? [] : "files";
  if (command === "call" || command === "help") return fromTools(choice, [command], word);
  if (command === "completion") return shells;
  if (["remove", "login", "logout"].includes(command)) return Object.keys((await configFor(choice)).mcpServers);
  return "files";
}

/** The user's shell has not expanded the line, so `~` and variables are expanded here. */
function expandWord(word: string): string {
  return withHome(word).replace(/\$\{?(\w+)\}?/g, (whole, name: string) => process.env[name] ?? whole);
}

function takesValue(name: string): boolean {
  return Object.entries(shellFlags).some(([flag, { type }]) => flag === name && type === "string");
}

function flagsOf(command: string | undefined): string[] {
  if (command !== undefined && !["call", "help", "search"].includes(command)) return ["--config", "--help"];
  return Object.keys(command === undefined ? shellFlags : runFlags).map((name) => `--${name}`);
}

async function valuesOf(flag: string, choice: ShellChoice, word: string): Promise<Suggestions> {
  if (flag === "session") return recordedNames();
  if (flag === "env") return Object.keys(process.env);
  if (flag === "allow") return fromTools({ ...choice, allow: undefined }, ["call"], word);
  return flag === "config" || flag === "mount" ? "files" : [];
}

/** A session that runs is asked. None is started or changed. */
async function fromTools(choice: ShellChoice, words: string[], word: string): Promise<Suggestions> {
  const name = sessionOf(choice);
  const resident = name ? await findResident(name, 2000) : undefined;
  const channel = resident?.isCurrent ? (resident.channel as unknown as HostChannel) : undefined;
  const known = await channel?.request("suggest", { words, word });
  if (known) return known;
  const { config, demo, url, stdio } = choice;
  const engine = await Engine.open(await configFor({ config, demo, url, stdio }), { onWarning() {} });
  return suggestInSession(new ShellSession(engine), words, word).finally(() => engine.close());
}
