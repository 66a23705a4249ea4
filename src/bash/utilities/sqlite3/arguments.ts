import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";

/** SQL or a dot command, with the number of the argument that it came from. */
export interface Argument {
  text: string;
  position: number;
}

export interface SqliteInvocation {
  database: string;
  readOnly: boolean;
  mustExist: boolean;
  /** In order: a dot command's words for each flag that stands for one, and each `-cmd`. */
  setup: (string[] | Argument)[];
  /** With none, the script is stdin. */
  scripts: Argument[];
  showsVersion: boolean;
}

const modeFlags = "ascii box column csv html json line list markdown quote table tabs".split(" ");

const switches = new Map<string, string[]>([
  ...modeFlags.map((mode): [string, string[]] => [mode, ["mode", mode]]),
  ["header", ["headers", "on"]],
  ["headers", ["headers", "on"]],
  ["noheader", ["headers", "off"]],
  ["noheaders", ["headers", "off"]],
  ["bail", ["bail", "on"]],
  ["echo", ["echo", "on"]],
]);

const valueFlags = new Map<string, string[]>([
  ["separator", ["mode", "--colsep"]],
  ["newline", ["mode", "--rowsep"]],
  ["nullvalue", ["mode", "--null"]],
  ["escape", ["mode", "--escape"]],
  ["init", ["read"]],
]);

/** Flags that turn off features which this sqlite3 lacks anyway. */
const idleFlags = ["batch", "noinit", "safe"];

/** sqlite3's flags are whole words after one dash or two. Gives `undefined` when they ask for help. */
export function parseArguments(args: readonly string[]): SqliteInvocation | undefined {
  const setup: SqliteInvocation["setup"] = [];
  const operands: Argument[] = [];
  const seen = new Set<string>();
  for (let index = 0; index < args.length; index++) {
    const text = args[index] as string;
    const value = (): string => {
      if (++index >= args.length) throw new UsageError(`option ${text} needs a value`, { exitCode: 1 });
      return args[index] as string;
    };
    // SQL may start with a comment.
    if (seen.has("") || !text.startsWith("-") || /^--.*\n/.test(text)) {
      operands.push({ text, position: index + 1 });
      continue;
    }
    const flag = text.replace(/^--?/, "");
    const words = switches.get(flag) ?? valueFlags.get(flag)?.concat(value());
    if (flag === "help") return undefined;
    if (words) setup.push(words);
    else if (flag === "cmd") setup.push({ text: value(), position: index + 1 });
    else if (["", "readonly", "ifexists", "version", ...idleFlags].includes(flag)) seen.add(flag);
    else {
      throw new UsageError(`unsupported option ${preview(text)}`, {
        exitCode: 1,
        hint: "Nothing was done. Options: -json -csv -table -markdown -line -header -separator -cmd -readonly. See sqlite3 --help.",
      });
    }
  }
  if (
    /^\s*(select|with|create|insert)\s/i.test(operands[0]?.text ?? "") &&
    !/\.(db|sqlite3?)$/.test(operands[0]?.text ?? "")
  ) {
    throw new UsageError("the first operand is the database", {
      exitCode: 1,
      hint: "Put :memory: or a file name before the SQL.",
    });
  }
  return {
    database: operands[0]?.text ?? ":memory:",
    readOnly: seen.has("readonly"),
    mustExist: seen.has("ifexists"),
    // As in sqlite3, every other flag takes effect before the first -cmd.
    setup: [...setup.filter((step) => Array.isArray(step)), ...setup.filter((step) => !Array.isArray(step))],
    scripts: operands.slice(1),
    showsVersion: seen.has("version"),
  };
}
