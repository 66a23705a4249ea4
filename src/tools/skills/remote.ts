import { unescape as unescapeUri } from "node:querystring";
import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { oneLine } from "../../bash/text/prose.js";
import { wordOf } from "../catalog/names.js";
import { methodNotFound, RefusalError } from "../protocol/errors.js";
import { lists, readPages } from "../protocol/pages.js";
import type { RegisteredSkill, SideFile } from "../protocol/skill.js";
import type { Source } from "../protocol/source.js";
import { splitFrontMatter } from "./front-matter.js";

const listingTimeoutMs = 30_000;
const skillFile = /([^/]+)\/SKILL\.md$/;

/** A server's skills, from MCP's skills extension or else from its `SKILL.md` resources. They reveal no tools. */
export async function listRemoteSkills(source: Source): Promise<RegisteredSkill[]> {
  const entries = await listAll(source, "skills").catch(() => listAll(source, "resources"));
  return entries.flatMap((entry) => {
    const { uri, frontmatter } = entry;
    const name = typeof uri === "string" ? skillFile.exec(uri)?.[1] : undefined;
    if (!name) return [];
    const folder = (uri as string).slice(0, -"SKILL.md".length);
    const read = async (signal: AbortSignal): Promise<string> => {
      const answer = await request(source, "resources/read", { uri }, signal);
      const texts = fieldsIn(answer.contents).map(({ text }) => text);
      return splitFrontMatter(texts.join("\n")).body;
    };
    return {
      slug: wordOf(name),
      description: oneLine((isObject(frontmatter) ? frontmatter : entry).description),
      read,
      // The extension lists each skill's files. Plain resources are told by their address.
      sideFiles: () =>
        (entry.resources ? fieldsIn(entry.resources) : entries).flatMap((file) => sideFile(source, folder, file)),
    };
  });
}

function sideFile(source: Source, folder: string, { uri, size }: JsonObject): SideFile | [] {
  if (typeof uri !== "string" || !uri.startsWith(folder)) return [];
  const path = unescapeUri(uri.slice(folder.length));
  if (path === "SKILL.md" || path.split("/").some((name) => /^\.{0,2}$|\p{Cc}/u.test(name))) return [];
  const read = async (signal: AbortSignal): Promise<Uint8Array> => {
    const { contents } = await request(source, "resources/read", { uri }, signal);
    const pieces = fieldsIn(contents).map(({ text, blob }) =>
      typeof blob === "string" ? Buffer.from(blob, "base64") : Buffer.from(String(text ?? "")),
    );
    return Buffer.concat(pieces);
  };
  return { path, size: typeof size === "number" ? size : undefined, read };
}

async function listAll(source: Source, kind: "skills" | "resources"): Promise<JsonObject[]> {
  const signal = AbortSignal.timeout(listingTimeoutMs);
  return (await readPages(kind, (params) => request(source, lists[kind].method, params, signal))).entries;
}

async function request(source: Source, method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
  const answer = await source.request?.(method, params, { signal });
  if (answer && !answer.isError) return answer;
  throw new RefusalError(`${source.name} refused ${method}`, methodNotFound);
}

function fieldsIn(list: unknown): JsonObject[] {
  return listOf(list).filter(isObject);
}
