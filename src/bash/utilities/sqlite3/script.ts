import { ShellError } from "../../runtime/errors.js";
import { piecesOf } from "../../text/text.js";
import type { Argument } from "./arguments.js";
import type { Cli } from "./cli.js";
import { Exit, runDotCommand } from "./dot-commands.js";
import { SqlError } from "./statement.js";
import { splitWords } from "./words.js";

const maxNesting = 25;
const excerptLength = 78;
const excerptLead = 50;

/** Runs SQL and dot commands, from arguments and from files, and reports what fails. */
export class ScriptRunner {
  failed = false;
  private readonly cli: Cli;
  private depth = 0;

  constructor(cli: Cli) {
    this.cli = cli;
  }

  /** Whether it went well. Unlike sqlite3, this takes several lines of dot commands and SQL in one argument. */
  runArgument({ text, position }: Argument): boolean {
    const suffix = ["th", "st", "nd", "rd"][position % 100 > 10 && position % 100 < 14 ? 0 : position % 10] ?? "th";
    const place = (): string => `in ${position}${suffix} command line argument`;
    return this.runLines(this.linesOf(piecesOf(text)), place, true);
  }

  /** Whether it went well. */
  runInput(handle: string): boolean {
    if (this.depth >= maxNesting) throw new ShellError(`.read is nested more than ${maxNesting} deep`);
    this.depth++;
    const succeeded = this.runLines(this.linesOf(this.piecesAt(handle)), (line) => `near line ${line}`, false);
    this.depth--;
    return succeeded;
  }

  runWords(words: string[]): void {
    runDotCommand(this.cli, words, (handle) => this.runInput(handle));
  }

  private runLines(lines: Iterable<string>, placeOf: (line: number) => string, stopsAtError: boolean): boolean {
    const { cli } = this;
    let sql = "";
    let number = 0;
    let firstLine = 0;
    let succeeded = true;
    const run = (text: string, isDot: boolean): void => {
      if (cli.switches.echo) cli.console.print(`${text}\n`);
      const redirectedOnce = cli.redirectsOnce;
      try {
        if (isDot) this.runWords(splitWords(text.trim().slice(1)));
        else cli.execute(text);
      } catch (error) {
        if (!(error instanceof ShellError)) throw error;
        cli.console.printError(describe(error, placeOf(firstLine)));
        succeeded = false;
        this.failed = true;
        if (cli.switches.bail) throw new Exit(1);
      }
      if (redirectedOnce && cli.redirectsOnce && (!isDot || printsResults(text))) cli.redirect(undefined);
      cli.console.flushIfDue();
    };
    for (const typed of lines) {
      const line = number++ === 0 ? typed.replace(/^\ufeff/, "") : typed;
      if (sql === "") firstLine = number;
      if (sql === "" && /^\s*\./.test(line)) run(line, true);
      else if (sql !== "" || !/^(#|\s*(--|\/\*[^*]*\*\/\s*$|$))/.test(line)) {
        sql += sql === "" ? line : `\n${line}`;
        cli.host.hold(line.length);
        if (!mayEndStatement(line) || !cli.engine.api.complete(cli.engine.borrow(sql))) continue;
        run(sql, false);
        cli.host.hold(number - firstLine - sql.length);
        sql = "";
      }
      if (stopsAtError && !succeeded) return false;
    }
    if (sql !== "") run(sql, false);
    return succeeded;
  }

  private *piecesAt(handle: string): Generator<string> {
    for (const piece of this.cli.host.pieces(handle)) {
      yield piece;
      // The writer may be waiting for these results.
      this.cli.console.flush();
    }
  }

  private *linesOf(pieces: Iterable<string>): Generator<string> {
    const { host } = this.cli;
    let unfinished = "";
    for (const piece of pieces) {
      const lines = piece.split("\n");
      lines[0] = unfinished + lines[0];
      host.hold(-unfinished.length);
      unfinished = lines.pop() as string;
      host.hold(unfinished.length);
      for (const line of lines) yield line.endsWith("\r") ? line.slice(0, -1) : line;
    }
    if (unfinished !== "") yield unfinished;
  }
}

/** Asking SQLite means reading the whole statement again, so it is asked only after such a line. */
const mayEndStatement = (line: string): boolean => /;\s*($|--|\/\*)/.test(line);

/** Settings between `.once` and its query do not use it up. */
const printsResults = (dotCommand: string): boolean => /^\s*\.(du|sc|ta|ind|pr|rea|fu)/.test(dotCommand);

function describe(error: ShellError, place: string): string {
  const hint = error.hint ? `\n${error.hint}` : "";
  if (!(error instanceof SqlError)) return `Error: ${error.message}${hint}`;
  if (!error.source) return `Error ${place}: ${error.message}`;
  const { sql, offset } = error.source;
  const heading = `Parse error ${place}: ${error.message}`;
  if (offset < 0) return heading;
  const start = Math.max(sql.length - sql.trimStart().length, offset - excerptLead);
  const excerpt = sql.slice(start, start + excerptLength).replace(/\s/g, " ");
  return `${heading}\n  ${excerpt}\n  ${" ".repeat(Math.max(0, offset - start))}^--- error here`;
}
