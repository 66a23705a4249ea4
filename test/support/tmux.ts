import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const tmuxIsMissing = spawnSync("tmux", ["-V"]).status === 0 ? false : "tmux is not installed";

const patienceMs = 30_000;

/** A real terminal: one pane on a tmux server of its own. */
export class Pane {
  /** A scratch folder, which is also the program's `MCPSH_HOME`. */
  readonly home = mkdtempSync(join(tmpdir(), "mcpsh-pane-"));

  /** Runs a command line with `sh`. Its exit code is left on the screen. */
  start(command: string, columns = 100, rows = 50): void {
    const environment = `unset CI NO_COLOR FORCE_COLOR MCPSH_CONFIG; export MCPSH_HOME='${this.home}'`;
    const script = `${environment}; ${command}; echo "ended with $?"; exec cat`;
    this.tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "sh", "-c", script);
  }

  type(text: string): void {
    // tmux reads a last `;` as the end of its own command.
    this.tmux("send-keys", "-l", "--", text.replace(/;$/, "\\;"));
  }

  /** Keys by their tmux names, such as `Tab` and `C-c`. */
  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }

  paste(text: string, isBracketed = true): void {
    this.tmux("set-buffer", "--", text, ";", "paste-buffer", ...(isBracketed ? ["-p"] : []));
  }

  /** `-e` keeps the colours, and `-J` joins wrapped lines. */
  screen(...flags: string[]): string {
    return this.tmux("capture-pane", "-p", ...flags)
      .replace(/ +$/gm, "")
      .trimEnd();
  }

  async waitFor(pattern: RegExp): Promise<string> {
    for (const deadline = Date.now() + patienceMs; ; await setTimeout(20)) {
      const screen = this.screen("-J");
      if (pattern.test(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`${pattern} never matched the screen:\n${screen}`);
    }
  }

  close(): void {
    this.tmux("kill-server");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  tmux(...args: string[]): string {
    return execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(this.home, "tmux"), ...args], {
      encoding: "utf8",
    });
  }
}
