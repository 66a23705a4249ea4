import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import type { JsonObject } from "../../../bash/text/json.js";
import { filesConsulted } from "../consulted.js";
import { readDocument, readText } from "../document.js";
import { inFile } from "../errors.js";
import type { ClientRule, SettingsFile } from "./client.js";

export function inHome(...parts: string[]): string {
  return join(homedir(), ...parts);
}

export function inXdgConfig(path: string): string {
  return join(process.env.XDG_CONFIG_HOME || inHome(".config"), path);
}

/** In the folder where desktop applications keep their settings. */
export function inApplications(path: string): string {
  if (process.platform === "darwin") return inHome("Library/Application Support", path);
  return process.platform === "win32" ? join(process.env.APPDATA ?? homedir(), path) : inXdgConfig(path);
}

export function byPlatform(paths: { darwin: string; win32: string; linux: string }): string {
  return process.platform === "darwin" || process.platform === "win32" ? paths[process.platform] : paths.linux;
}

export function inProject(folder: string | undefined, ...files: string[]): SettingsFile[] {
  return folder === undefined ? [] : files.map((file) => ({ path: join(folder, file), folder }));
}

export function isInside(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** The folder and those above it, outermost first. */
export function foldersDownTo(folder: string | undefined): string[] {
  if (folder === undefined) return [];
  return [...foldersDownTo(dirname(folder) === folder ? undefined : dirname(folder)), folder];
}

export function repositoryOf(folder: string | undefined): string | undefined {
  return foldersDownTo(folder).findLast((outer) => existsSync(join(outer, ".git")));
}

/** The project or folder that holds a config file. */
export function workspaceOf(path: string): string {
  const folder = dirname(path);
  if (folder.endsWith(join(".kiro", "settings"))) return dirname(dirname(folder));
  return /^\.(vscode|cursor|codex|gemini|opencode|zed|github)$/.test(basename(folder)) ? dirname(folder) : folder;
}

export function isIn(folderName: string, path: string): boolean {
  return basename(dirname(path)) === folderName;
}

export function filesIn(folder: string, extension: string, { recursive = false } = {}): string[] {
  filesConsulted.add(folder);
  const names = existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }).sort() : [];
  return names.filter((name) => name.endsWith(extension)).map((name) => join(folder, name));
}

/** A missing or empty file has no settings. One that cannot be read is an error, since it may hold restrictions. */
export function readSettings(path: string): Promise<JsonObject> {
  filesConsulted.add(path);
  return inFile(path, async () => (existsSync(path) && readText(path).trim() !== "" ? readDocument(path) : {}));
}

/** An agent's definition can give or withhold tools for that agent alone, which mcpsh cannot copy. Finds such files. */
export function agentRules(folders: string[]): (prefix: string) => ClientRule[] {
  const agents = folders.flatMap((folder) => filesIn(folder, ".md", { recursive: true }));
  const headers = agents.map((path) => /^\s*---.*?\n---/s.exec(readFileSync(path, "utf8"))?.[0] ?? "");
  return (prefix) =>
    agents.filter((_, index) => headers[index]?.includes(prefix)).map((path) => ({ tools: "*", inexact: path }));
}
