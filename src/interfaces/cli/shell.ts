import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import packageJson from "../../../package.json" with { type: "json" };
import { scriptText } from "../../bash/interpreter/parse.js";
import { endedLine, fromBytes } from "../../bash/text/text.js";
import { shellFlags, usage } from "./flags.js";
import { HostTerminal, hostInput } from "./host-streams.js";
import { configFor, withSession } from "./open.js";
import { unreadFilesNotice } from "./unread-files.js";

/** mcpsh without a subcommand. As in bash, the first operand is the script's name and the rest are its arguments. */
export async function run(flags: string[], operands: string[]): Promise<number> {
  const { values } = parseArgs({ args: flags, options: shellFlags });
  if (values.help || values.version) {
    process.stdout.write(values.help ? usage : `${packageJson.version}\n`);
    return 0;
  }
  const [scriptName, ...args] = operands;
  const config = await configFor(values);
  const isRepl = values.command === undefined && scriptName === undefined;
  if (isRepl && process.stdin.isTTY) return (await import("./repl/repl.js")).openRepl(config, !values["no-cap"]);
  const script = values.command ?? scriptText(fromBytes(await readScript(scriptName)));
  if (isRepl) {
    const { runPiped } = await import("./repl/piped.js");
    return withSession(config, (session) => runPiped(session, script, !values["no-cap"]));
  }
  const options = { input: hostInput(), args, scriptName, isLast: true };
  return withSession(config, async (session) => {
    if (!values.cap) {
      const { exitCode } = await session.execute(script, new HostTerminal(), options);
      const notice = unreadFilesNotice(session.workspace.fs, config.bashOptions.allowDataPersistence);
      if (notice) process.stderr.write(notice);
      return exitCode;
    }
    const { text, exitCode } = await session.capture(script, options);
    process.stdout.write(endedLine(text));
    return exitCode;
  });
}

async function readScript(path = "-"): Promise<Buffer> {
  if (path === "-") return (await import("node:stream/consumers")).buffer(process.stdin);
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${path} is neither a subcommand nor a script that can be read (${code}). See mcpsh --help.`);
  }
}
