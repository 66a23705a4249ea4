import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "mcpsh-audit-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A path in the scratch folder. Content that is not a string is written as JSON. */
export function file(name: string, content?: unknown): string {
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** A tool whose JSON has exactly this size. */
export function toolOf(name: string, bytes: number) {
  const bare = { name, description: "", inputSchema: { type: "object" } };
  return { ...bare, description: "x".repeat(bytes - sizeOf(bare)) };
}

/** Runs the built command. */
export function mcpsh(args: string[], env = {}): Promise<{ code: unknown; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env } };
    execFile(process.execPath, ["dist/cli/main.js", ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}
