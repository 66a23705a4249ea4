import { parse, type WordPart } from "unbash";
import type { ServerConfig } from "../../tools/sources/server-config.js";
import { parseServers } from "../config/server-entry.js";

/** The server of `--url` or `--stdio`, as the source `server`. */
export function oneServer(url: string | undefined, stdio: string | undefined): Record<string, ServerConfig> {
  if (url !== undefined && stdio !== undefined)
    throw new Error("give --url or --stdio. For two servers, use mcpsh add.");
  if (url !== undefined && !isWebAddress(url))
    throw new Error("--url takes an address that starts with http:// or https://.");
  return url === undefined ? parseServers({ server: programOf(stdio ?? "") }) : { server: { url, isFromFlag: true } };
}

export const isWebAddress = (text: string): boolean => /^https?:\/\/./i.test(text);

/** `${NAME}` is left for the config's own expansion. */
function isPlain(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isPlain);
  return ["Literal", "SingleQuoted", "AnsiCQuoted", "ParameterExpansion", "Glob"].includes(part.type);
}

/** Splits the line into words as a shell would, but runs no shell. The line is not quoted back: it may hold a secret. */
function programOf(line: string): object {
  const refuse = (): never => {
    throw new Error(
      "--stdio takes one program and its arguments, as in --stdio 'node server.js', with variables as ${NAME}. " +
        `For pipes and the like: --stdio "sh -c '...'".`,
    );
  };
  const { commands, errors = [] } = parse(line);
  const command = commands[0]?.command;
  if (errors.length > 0 || commands.length > 1 || commands[0]?.background || command?.type !== "Command")
    return refuse();
  const textOf = (word: { type: string; value?: unknown; parts?: readonly WordPart[] } | undefined): string =>
    word?.type === "Word" && (word.parts ?? []).every(isPlain) ? String(word.value) : refuse();
  const env = command.prefix.map((each) => (each.type === "Assignment" ? [each.name, textOf(each.value)] : refuse()));
  return { command: textOf(command.name), args: command.suffix.map(textOf), env: Object.fromEntries(env) };
}
