import { parseArgs } from "node:util";
import { messageOf } from "../../bash/runtime/errors.js";
import { shellFlags } from "./flags.js";

interface Subcommand {
  run(args: string[]): Promise<number>;
}

const subcommands = new Map<string, () => Promise<Subcommand>>([
  ["call", () => import("./call.js")],
  ["help", async () => (await import("./call.js")).discovery("help")],
  ["search", async () => (await import("./call.js")).discovery("search")],
  ["sessions", () => import("./sessions.js")],
  ["add", () => import("./add.js")],
  ["remove", async () => ({ run: (await import("./add.js")).remove })],
  ["completion", () => import("./completion.js")],
  ["serve", () => import("./serve.js")],
  ["init", () => import("./init.js")],
  ["doctor", () => import("./doctor.js")],
  ["login", () => import("./login.js")],
  ["logout", () => import("./logout.js")],
  ["types", () => import("./types.js")],
  ["audit", () => import("./audit.js")],
  ["replay", () => import("./replay.js")],
]);

async function main(args: string[]): Promise<number> {
  const { tokens } = parseArgs({ args, options: shellFlags, strict: false, tokens: true });
  const first = tokens.find((token) => token.kind === "positional");
  const flags = args.slice(0, first?.index);
  const hasScript = tokens.some(
    (token) => token.kind === "option" && token.name === "command" && token.index < flags.length,
  );
  const subcommand = first && !hasScript && subcommands.get(first.value);
  if (subcommand) return (await subcommand()).run(args.toSpliced(first.index, 1));
  return (await import("./shell.js")).run(flags, args.slice(flags.length));
}

/** Exits once the output is out, since a tool that ignored its cancellation may still hold the event loop. */
function exit(code: number): void {
  process.stdout.write("", (lastError) => {
    const error = outputError ?? (lastError as NodeJS.ErrnoException | undefined);
    const hasLostOutput = error && error.code !== "EPIPE" && error.code !== "ECONNRESET";
    const report = hasLostOutput ? `mcpsh: the output could not be written: ${error.message}\n` : "";
    process.stderr.write(report, () => process.exit(hasLostOutput ? 1 : code));
  });
}

// A reader that has gone is met by the next write.
let outputError: NodeJS.ErrnoException | undefined;
process.stdout.on("error", (error) => {
  outputError ??= error;
});
process.stderr.on("error", () => {});

main(process.argv.slice(2)).then(exit, (error: NodeJS.ErrnoException) => {
  const isBadFlag = String(error.code).startsWith("ERR_PARSE_ARGS");
  process.stderr.write(
    `mcpsh: ${isBadFlag ? `${error.message.split(/\.\s/)[0]}. See mcpsh --help.` : messageOf(error)}\n`,
  );
  exit(2);
});
