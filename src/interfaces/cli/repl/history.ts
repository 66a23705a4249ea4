import { appendFileSync, chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../../bash/runtime/errors.js";
import { isObject, tryJson } from "../../../bash/text/json.js";
import { screen } from "./terminal.js";

const version = 1;
const maxEntries = 1000;
const maxEntryChars = 20_000;
const mode = 0o600;

/** The scripts typed so far, as JSON Lines. Each is appended at once, so several REPLs can share the file. */
export class History {
  /** Oldest first. */
  entries: string[] = [];
  private path: string | undefined;

  constructor(path: string) {
    this.path = path;
    this.withFile(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const lines = readFileSync(path, { encoding: "utf8", flag: "a+" }).split("\n");
      chmodSync(path, mode);
      const kept = lines.slice(-maxEntries - 1);
      if (lines.length > 2 * maxEntries) writeFileSync(path, kept.join("\n"));
      this.entries = kept.flatMap(scriptIn);
    });
  }

  /** As in bash, a script that starts with a space is not saved. */
  add(typed: string): void {
    const script = typed.replace(/\n$/, "");
    if (script.trim() === "" || script === this.entries.at(-1)) return;
    this.entries.push(script);
    if (script.startsWith(" ") || script.length > maxEntryChars) return;
    this.withFile((path) => appendFileSync(path, `${JSON.stringify({ version, script })}\n`, { mode }));
  }

  private withFile(work: (path: string) => void): void {
    try {
      if (this.path) work(this.path);
    } catch (error) {
      this.path = undefined;
      screen.write(`mcpsh: history will not be saved: ${messageOf(error)}\n`);
    }
  }
}

function scriptIn(line: string): string[] {
  const entry = tryJson(line);
  return isObject(entry) && entry.version === version && typeof entry.script === "string" ? [entry.script] : [];
}
