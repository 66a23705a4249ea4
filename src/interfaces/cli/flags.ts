import type { parseArgs } from "node:util";

/** Where the tools come from. */
export const sourceFlags = {
  config: { type: "string" },
  demo: { type: "boolean" },
  url: { type: "string" },
  stdio: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

/** What scripts get of the host. */
export const hostFlags = {
  mount: { type: "string", multiple: true },
  env: { type: "string", multiple: true },
} as const;

export const httpFlags = { http: { type: "string" }, host: { type: "string" } } as const;

/** For whatever runs a script. */
export const runFlags = {
  ...sourceFlags,
  ...hostFlags,
  session: { type: "string" },
  allow: { type: "string", multiple: true },
  timeout: { type: "string" },
  cap: { type: "boolean" },
} as const;

export type ShellChoice = ReturnType<typeof parseArgs<{ options: typeof runFlags }>>["values"];

export const shellFlags = {
  ...runFlags,
  command: { type: "string", short: "c" },
  "no-cap": { type: "boolean" },
  version: { type: "boolean", short: "v" },
} as const;

/** The name and any value of an `--env`. An error does not quote the flag, which may hold a secret. */
export function readEnvFlag(flag: string): [name: string, value: string | undefined] {
  const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(flag) ?? [];
  if (name === undefined) throw new Error("--env takes NAME or NAME=VALUE, where NAME has letters, digits and _.");
  return [name, value];
}

/** Our own arguments, and the command after `--` if there is one. */
export function splitAtDashes(args: string[]): [own: string[], command: string[] | undefined] {
  const end = args.indexOf("--");
  return end < 0 ? [args, undefined] : [args.slice(0, end), args.slice(end + 1)];
}

/** An empty name asks for no resident session. */
export const sessionOf = ({ session }: ShellChoice): string | undefined => session ?? process.env.MCPSH_SESSION;

export const usage = `mcpsh turns MCP tools into commands of a virtual shell.

Usage:
  mcpsh                      open the REPL; piped commands run as if typed
  mcpsh -c SCRIPT            run a script
  mcpsh FILE [ARG]...        run a script file
  mcpsh call TOOL [FLAG]...  call one tool, with its flags as you type them
  mcpsh help [NAME]          list the sources, or explain a source or a tool
  mcpsh search WORDS         find a tool
  mcpsh sessions [stop NAME] list the resident sessions, or stop one
  mcpsh add NAME URL         add a server to the config; or add NAME -- COMMAND...
  mcpsh remove NAME          take one out
  mcpsh serve                be an MCP server on stdio, with one shell function
  mcpsh serve --http PORT    the same at http://127.0.0.1:PORT/mcp; --host ADDRESS needs auth
  mcpsh init [--apply]       write a config from those of your MCP clients, and put mcpsh in them
  mcpsh doctor               check each source
  mcpsh login SOURCE         sign in to a source
  mcpsh logout SOURCE        sign out of it
  mcpsh types                write TypeScript types for the tools
  mcpsh audit                measure what tool definitions cost, and check a budget
  mcpsh replay TASKS         run tasks with a model, with direct tools and with the shell
  mcpsh completion SHELL     print the Tab completion for bash, zsh or fish

Options:
  --config FILE   the config; by default $MCPSH_CONFIG, or the one that init wrote
  --demo          use the built-in crm server
  --url URL       use this one server, and no config
  --stdio 'CMD'   the same for a server that mcpsh starts
  --session NAME  keep servers, variables, files and jobs between runs; by default $MCPSH_SESSION
  --allow GLOB    approve these tools for this run
  --timeout SECS  the time limit of a script, jobs included
  --mount PATH    show a host folder to scripts, at the same path; PATH:rw lets them write
  --env NAME      pass a variable to scripts; NAME=VALUE sets one
  --cap           print what a model would read, in place of the whole output
  --no-cap        show whole output in the REPL
  -h, --help      print this page
  -v, --version   print the version

Try: mcpsh --demo help
`;
