import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import type { Cli } from "./cli.js";
import { dump } from "./dump.js";
import { parseNumber, parseSwitch } from "./format.js";
import { importFile } from "./import.js";
import { listDatabases, listIndexes, listTables, showSchema } from "./schema.js";
import { SqlError, type SqlValue, textValue } from "./statement.js";
import { sqlLiteral } from "./values.js";
import { takeFlags } from "./words.js";

/** Ends the command. */
export class Exit {
  readonly code: number | undefined;

  constructor(code?: number) {
    this.code = code;
  }
}

interface DotCommand {
  usage: string;
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  run(cli: Cli, args: string[], runInput: (handle: string) => boolean): void;
}

const any = Number.POSITIVE_INFINITY;

const command = (usage: string, least: number, most: number, run: DotCommand["run"]): DotCommand => ({
  usage,
  arity: [least, most],
  run,
});

const toggle = (name: keyof Cli["switches"]): DotCommand =>
  command("on|off", 1, 1, ({ switches }, [word]) => {
    switches[name] = parseSwitch(word);
  });

const backup = command("[SCHEMA] FILE", 1, 2, ({ database, host }, args) => {
  host.replace(args.at(-1) as string, database.serialize(args.at(-2) ?? "main"));
});

const indexes = command("[PATTERN]", 0, 1, listIndexes);

const shell = command("COMMAND...", 1, any, ({ console, files, host }, args) => {
  console.flush();
  files.save();
  const code = host.ask("shell", args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" "));
  for (const file of files.databases) file.expectChanges();
  if (code !== "0") console.printError(`System command returns ${code}`);
});

/** A name may be shortened; the first that fits is meant. */
const commands: Record<string, DotCommand> = {
  backup,
  bail: toggle("bail"),
  changes: toggle("changes"),
  databases: command("", 0, 0, listDatabases),
  dump: command("[--data-only] [--nosys] [PATTERN]...", 0, any, dump),
  echo: toggle("echo"),
  exit: command("[CODE]", 0, 1, (_, [code]) => {
    throw new Exit(code === undefined ? undefined : parseNumber(code) & 0xff);
  }),
  headers: command("on|off", 1, 1, ({ format }, [word]) => {
    format.headers = parseSwitch(word);
  }),
  help: command("", 0, any, ({ console }) => {
    for (const [name, { usage }] of Object.entries(commands)) console.print(`${`.${name} ${usage}`.trim()}\n`);
  }),
  import: command("[--csv|--ascii] [--colsep C] [--skip N] [--schema S] FILE TABLE", 2, any, importFile),
  indexes,
  indices: indexes,
  mode: command("[MODE] [OPTION]...", 0, any, ({ format, console }, args) => {
    if (args.length === 0) console.print(`.mode ${format.mode}\n`);
    format.change(args);
  }),
  nullvalue: command("TEXT", 1, 1, ({ format }, args) => format.change(["--null", ...args])),
  output: command("[FILE]", 0, 2, redirect),
  once: command("FILE", 1, 2, (cli, args) => {
    redirect(cli, args);
    cli.redirectsOnce = true;
  }),
  open: command("[--readonly] [--new] [FILE]", 0, 3, (cli, args) => {
    const { flags, operands } = takeFlags(args, ["readonly", "new", "ifexists"]);
    const [path = ":memory:"] = operands;
    cli.close();
    if (flags.has("new") && path !== ":memory:") cli.host.replace(path, new Uint8Array());
    cli.open(path, { readOnly: flags.has("readonly"), mustExist: flags.has("ifexists") });
  }),
  print: command("TEXT...", 0, any, ({ console }, args) => console.print(`${args.join(" ")}\n`)),
  parameter: command("init | list | clear | set NAME VALUE | unset NAME", 1, 3, changeParameters),
  quit: command("", 0, any, () => {
    throw new Exit();
  }),
  read: command("FILE", 1, 1, ({ host }, [path], runInput) => runInput(host.open(path as string))),
  schema: command("[--nosys] [PATTERN]", 0, 3, showSchema),
  save: backup,
  separator: command("COLUMN [ROW]", 1, 2, ({ format }, [column, row]) => {
    format.columnSeparator = column as string;
    format.rowSeparator = row ?? format.rowSeparator;
  }),
  shell,
  system: shell,
  tables: command("[PATTERN]", 0, 1, listTables),
  timeout: command("MS", 1, 1, ({ files }, [ms]) => {
    files.lockWaitMs = Math.max(files.lockWaitMs, parseNumber(ms));
  }),
  timer: toggle("timer"),
  version: command("", 0, 0, (cli) => cli.console.print(`SQLite ${versionOf(cli)}\n`)),
  width: command("N...", 0, any, ({ format }, args) => {
    format.widths = args.map(parseNumber);
  }),
};

export function runDotCommand(cli: Cli, [typed = "", ...args]: string[], runInput: (handle: string) => boolean): void {
  const found = Object.entries(commands).find(([name]) => typed !== "" && name.startsWith(typed));
  if (!found) {
    throw new ShellError(`unknown or unsupported command ${preview(`.${typed}`)}`, {
      hint: `Commands: .${Object.keys(commands).join(" .")}`,
    });
  }
  const [name, { usage, arity, run }] = found;
  if (args.length < arity[0] || args.length > arity[1]) {
    throw new ShellError(`usage: .${name} ${usage}`, { hint: "A dot command takes a whole line or argument." });
  }
  run(cli, args, runInput);
}

export function versionOf({ engine }: Cli): string {
  return `${engine.text(engine.api.libversion())} ${engine.text(engine.api.sourceid())} (32-bit)`;
}

function redirect(cli: Cli, args: string[]): void {
  const { flags, operands } = takeFlags(args, ["bom"]);
  const [path = "stdout"] = operands;
  if (path.startsWith("|")) throw new ShellError("output cannot go to a command here. Use: sqlite3 ... | COMMAND");
  cli.redirect(path === "stdout" ? undefined : path === "stderr" ? "/dev/stderr" : path === "off" ? "/dev/null" : path);
  if (flags.has("bom")) cli.console.print("\ufeff");
}

function changeParameters(cli: Cli, [action, name, text]: string[]): void {
  const { parameters, console } = cli;
  if (action === "set" && name !== undefined && text !== undefined) parameters.set(name, evaluate(cli, text));
  else if (action === "unset" && name !== undefined) parameters.delete(name);
  else if (action === "clear") parameters.clear();
  else if (action === "list") {
    const names = [...parameters.keys()].sort();
    const width = Math.max(0, ...names.map(({ length }) => length));
    for (const key of names) console.print(`${key.padEnd(width)} ${sqlLiteral(parameters.get(key) as SqlValue)}\n`);
  } else if (action !== "init") throw new ShellError(`usage: .parameter ${commands.parameter?.usage}`);
}

/** A parameter's value is an SQL expression if it can be, and otherwise text. */
function evaluate({ database }: Cli, text: string): SqlValue {
  try {
    for (const statement of database.statements(`SELECT (${text})`))
      for (const [value] of statement.rows()) return value as SqlValue;
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
  }
  return textValue(text);
}
