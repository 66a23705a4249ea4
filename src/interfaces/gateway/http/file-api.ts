import type { IncomingMessage } from "node:http";
import { maxNameLength, maxPathLength, nodeSize } from "../../../bash/fs/file-system.js";
import { timestamp } from "../../../bash/fs/nodes.js";
import { directoryName, home } from "../../../bash/fs/paths.js";
import type { Limits } from "../../../bash/runtime/limits.js";
import { compareText } from "../../../bash/text/text.js";
import { isDurable } from "../../library/durable-files.js";
import { type Entry, type Store, type Volume, workspaceId } from "../../storage/store.js";
import { HttpRefusal } from "../limits/refusal.js";
import { readBody } from "./body.js";

export const filesPath = "/files";
const maxUploadBytes = 100 * 1024 * 1024;
/** Room left for a session's own folders, such as `/tmp`, so that a full workspace can still be loaded. */
const spareSize = 8 * nodeSize;

/** Serves `/files`: it reads and writes a caller's workspace directly in the store. Links are never followed. */
export class FileApi {
  private readonly store: Store;
  private readonly limits: Limits;

  constructor(store: Store, limits: Limits) {
    this.store = store;
    this.limits = limits;
  }

  async serve(subject: string | undefined, request: Request, incoming: IncomingMessage): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    const path = pathOf(pathname.slice(filesPath.length));
    const inWorkspace = (work: (volume: Volume) => Promise<Response>): Promise<Response> =>
      this.store.withVolume(workspaceId(subject), work);
    if (request.method === "GET" || request.method === "HEAD") return inWorkspace((volume) => get(volume, path));
    if (request.method === "DELETE")
      return inWorkspace((volume) => remove(volume, path, searchParams.get("recursive") === "true"));
    if (request.method !== "PUT")
      throw new HttpRefusal(405, "use GET, PUT or DELETE.", { allow: "GET, HEAD, PUT, DELETE" });
    if (path === home || pathname.endsWith("/"))
      throw new HttpRefusal(400, "name a file, as in PUT /files/data/a.json");
    const content = await readBody(incoming, Math.min(maxUploadBytes, this.limits.valueSize));
    return inWorkspace((volume) => this.put(volume, path, content));
  }

  private async put(volume: Volume, path: string, content: Buffer): Promise<Response> {
    const entries = new Map((await volume.list()).map((entry) => [entry.path, entry]));
    const old = entries.get(path);
    if (old?.type === "directory") throw new HttpRefusal(409, "that is a directory.");
    const [blob, mtime] = [crypto.randomUUID(), timestamp()];
    const file: Entry = {
      path,
      mode: old?.type === "file" ? old.mode : 0o644,
      mtime,
      type: "file",
      blob,
      size: content.length,
    };
    const put: Entry[] = [file];
    for (let parent = directoryName(path); parent !== home; parent = directoryName(parent)) {
      const type = entries.get(parent)?.type;
      if (!type) put.push({ path: parent, mode: 0o755, mtime, type: "directory" });
      else if (type !== "directory") throw new HttpRefusal(409, `${relative(parent)} is not a directory.`);
    }
    entries.delete(path);
    const { storageSize } = this.limits;
    if (
      [...entries.values(), ...put].reduce((total, entry) => total + nodeSize + sizeOf(entry), spareSize) > storageSize
    ) {
      throw new HttpRefusal(
        413,
        `the workspace would be too large (limits.storageSize is ${storageSize}). Delete some files.`,
      );
    }
    await volume.write({ put, removed: [], blobs: new Map([[blob, content]]) });
    return Response.json(described(file), { status: old ? 200 : 201 });
  }
}

async function get(volume: Volume, path: string): Promise<Response> {
  const { entry, below } = await find(volume, path);
  if (entry?.type === "symlink") throw new HttpRefusal(409, "that is a link. Ask for its target.");
  if (entry?.type !== "file") {
    return Response.json({ files: below.sort((a, b) => compareText(a.path, b.path)).map(described) });
  }
  const [content] = await volume.read([entry.blob]);
  // A browser must never take a caller's file for a page of this origin.
  const headers = {
    "content-type": "application/octet-stream",
    "x-content-type-options": "nosniff",
    "content-length": String(entry.size),
  };
  return new Response(content, { headers });
}

async function remove(volume: Volume, path: string, isRecursive: boolean): Promise<Response> {
  const { entry, below } = await find(volume, path);
  if (below.length > 0 && !isRecursive) throw new HttpRefusal(409, "that directory is not empty. Add ?recursive=true");
  await volume.write({ put: [], removed: [...below, entry ?? []].flat().map((gone) => gone.path), blobs: new Map() });
  return new Response(null, { status: 204 });
}

/** The workspace itself has no entry. */
async function find(volume: Volume, path: string): Promise<{ entry: Entry | undefined; below: Entry[] }> {
  const entries = await volume.list();
  const entry = entries.find((candidate) => candidate.path === path);
  if (!entry && path !== home) throw new HttpRefusal(404, "no such file. GET /files lists them.");
  return { entry, below: entries.filter((candidate) => candidate.path.startsWith(`${path}/`)) };
}

function pathOf(encoded: string): string {
  const names = encoded.split("/").filter(Boolean).map(nameOf);
  const path = [home, ...names].join("/");
  if (path.length > maxPathLength) throw new HttpRefusal(400, `a path has at most ${maxPathLength} characters.`);
  if (path !== home && !isDurable(path))
    throw new HttpRefusal(400, ".out belongs to each conversation, and is not stored.");
  return path;
}

function nameOf(encoded: string): string {
  try {
    const name = decodeURIComponent(encoded);
    if (name.length <= maxNameLength && !/^\.\.?$|[/\0]/.test(name)) return name;
  } catch {
    // It is not UTF-8.
  }
  throw new HttpRefusal(
    400,
    `a name is up to ${maxNameLength} characters of UTF-8, without / or NUL, and not "." or "..".`,
  );
}

function described(entry: Entry): object {
  const { path, type, mtime } = entry;
  return { path: relative(path), type, size: sizeOf(entry), modified: new Date(mtime) };
}

function relative(path: string): string {
  return path.slice(home.length + 1);
}

function sizeOf(entry: Entry): number {
  return entry.type === "file" ? entry.size : 0;
}
