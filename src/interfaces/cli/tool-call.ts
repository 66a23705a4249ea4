import { basename } from "node:path";
import { home } from "../../bash/fs/paths.js";
import { shortList } from "../../bash/text/prose.js";
import { fromBytes } from "../../bash/text/text.js";
import type { NamedTool } from "../../tools/catalog/names.js";
import { readCommandLine } from "../../tools/commands/arguments/command-line.js";
import { shapeOf } from "../../tools/commands/schema/shape.js";
import { awaitedFor, toolsCalled } from "../../tools/policy/lookup.js";
import type { ShellSession } from "../library/session.js";
import type { UserProcess } from "./cli-shell.js";

let copies = 0;

/**
 * Runs the words of `mcpsh call` as their user means them. A tool named `echo` or `search` wins over the shell's own
 * command, and `--FLAG-file PATH` reads the host's file, of which the session holds a copy meanwhile.
 */
export async function withCallWords(
  session: ShellSession,
  [name = "", ...given]: string[],
  user: UserProcess,
  run: (words: string[]) => Promise<number>,
): Promise<number> {
  const tool = await toolToCall(session, name);
  if (!tool) return run([name, ...given]);
  const words = [...given];
  const { fs } = session.workspace;
  const folders: string[] = [];
  try {
    for (const { spelling, value, fromFile, index = 0 } of readCommandLine(given, shapeOf(tool.definition.inputSchema))
      .flags) {
      const path = String(value);
      const bytes = fromFile && path !== "-" ? await user.readFile(path) : undefined;
      // A path that the host lacks may be a file of the session.
      if (!bytes) continue;
      const folder = `${home}/.out/host-${++copies}`;
      const copy = `${folder}/${basename(path)}`;
      fs.makeDirectories(folder);
      folders.push(folder);
      fs.writeFile(copy, fromBytes(bytes));
      words[index] = words[index] === path ? copy : `${spelling}=${copy}`;
    }
    return await run([tool.name, ...words]);
  } finally {
    for (const folder of folders) await session.files.remove(folder, { recursive: true }).catch(() => {});
  }
}

async function toolToCall(session: ShellSession, name: string): Promise<NamedTool | undefined> {
  const scope = session.scope({});
  await Promise.all(awaitedFor(scope.view(), name).map((source) => source.listed()));
  const tools = toolsCalled(scope.view(), name);
  if (tools.length < 2) return tools[0];
  throw new Error(
    `several tools are named ${name}. Nothing was run. Use one of: ${shortList(tools.map((tool) => tool.name))}`,
  );
}
