import { home } from "../../../bash/fs/paths.js";
import { isIncomplete } from "../../../bash/interpreter/parse.js";
import { userPaths } from "../../../tools/sources/paths.js";
import type { CliShell, ShellWork, Tell } from "../cli-shell.js";
import { hostFileHint } from "../host-file-hints.js";
import { CostMeter } from "./cost.js";
import { Display, exitCodeOf } from "./display.js";
import { History } from "./history.js";
import { Keyboard } from "./keyboard.js";
import { LineEditor } from "./line-editor.js";
import { askingAt } from "./questions.js";
import { Spinner } from "./spinner.js";
import { canRedraw, printable, screen, styled } from "./terminal.js";

const greeting = "You see what a model would read. Try help or search WORDS; :help lists the keys.";

/** Where a person tries what a model will do: each entry is one call of `shell`. */
export function repl(isCapped: boolean): { work: ShellWork; tell: Tell } {
  const warnings = new Warnings();
  return {
    work: (shell) => new Repl(shell, new Display(isCapped), warnings).run(),
    tell: (line) => warnings.add(line),
  };
}

/** A warning may come at any time. It is shown above the next prompt, or the one that is open. */
class Warnings {
  private readonly lines: string[] = [];
  private editor: LineEditor | undefined;

  add(line: string): void {
    this.lines.push(line);
    this.flush();
  }

  above(editor: LineEditor): Promise<string | undefined> {
    const line = editor.read();
    this.editor = editor;
    this.flush();
    return line.finally(() => (this.editor = undefined));
  }

  private flush(): void {
    if (this.editor) for (const line of this.lines.splice(0)) this.editor.printAbove(styled("yellow", printable(line)));
  }
}

class Repl {
  private readonly shell: CliShell;
  private readonly display: Display;
  private readonly warnings: Warnings;
  private readonly keyboard = new Keyboard();
  private readonly history = new History(userPaths().history);
  private readonly meter = new CostMeter();

  constructor(shell: CliShell, display: Display, warnings: Warnings) {
    this.shell = shell;
    this.display = display;
    this.warnings = warnings;
  }

  async run(): Promise<number> {
    screen.write(`${styled("dim", greeting)}\n`);
    let exitCode = 0;
    for (let entry = await this.read(); entry !== undefined; entry = await this.read()) {
      const leaving = exitCodeOf(entry, exitCode);
      if (leaving !== undefined) return leaving;
      this.history.add(entry);
      if (entry.trim() === "clear" && canRedraw) screen.write("\x1b[H\x1b[2J");
      else if (entry.trim() !== "" && !this.display.runOwnCommand(entry)) exitCode = await this.call(entry);
    }
    return exitCode;
  }

  /** Lines up to the end of a command. Dropping them gives an empty entry, and the end of input none. */
  private async read(): Promise<string | undefined> {
    const { shell, keyboard } = this;
    const signal = keyboard.interruption;
    const lines: string[] = [];
    do {
      const editor = new LineEditor(keyboard, {
        prompt: lines.length > 0 ? `${styled("dim", ">")} ` : await this.prompt(),
        signal,
        history: this.history.entries,
        complete: (before) => shell.complete([...lines, before].join("\n")),
      });
      const line = await this.warnings.above(editor);
      if (line === undefined) return signal.aborted || lines.length > 0 ? "" : undefined;
      lines.push(line);
    } while (isIncomplete(lines.join("\n")));
    return lines.join("\n");
  }

  private async prompt(): Promise<string> {
    const cwd = await this.shell.directory();
    const place = cwd === home ? "" : `:${printable(cwd.replace(`${home}/`, "~/"))}`;
    return `${styled("green", `mcpsh${place}$`)} `;
  }

  private async call(script: string): Promise<number> {
    const { keyboard } = this;
    const spinner = new Spinner();
    const result = await this.shell.run(script, {
      signal: keyboard.interruption,
      onProgress: (progress, { tool }) => spinner.report(progress, tool),
      ...askingAt(keyboard, spinner),
    });
    const { elapsedMs } = spinner;
    spinner.stop();
    await this.display.show(result, script, keyboard.interruption);
    if (result.stderr.includes("No such file")) screen.write(await hostFileHint(result.stderr));
    screen.write(`${styled("dim", await this.meter.describe(result, elapsedMs))}\n`);
    return result.exitCode;
  }
}
