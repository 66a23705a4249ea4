import { isObject, type JsonObject, listOf } from "../../bash/text/json.js";
import { oneLine } from "../../bash/text/prose.js";
import { wordOf } from "../catalog/names.js";
import type { RegisteredSkill } from "../protocol/skill.js";
import { type Source, SourceError } from "../protocol/source.js";
import { splitFrontMatter } from "./front-matter.js";

const maxPages = 20;
const listingTimeoutMs = 30_000;
const skillFile = /([^/]+)\/SKILL\.md$/;

/** A server's skills, from MCP's skills extension or else from its `SKILL.md` resources. They reveal no tools. */
export async function listRemoteSkills(source: Source): Promise<RegisteredSkill[]> {
  const entries = await listAll(source, "skills").catch(() => listAll(source, "resources"));
  return entries.flatMap((entry) => {
    const { uri, frontmatter } = entry;
    const name = typeof uri === "string" ? skillFile.exec(uri)?.[1] : undefined;
    if (!name) return [];
    const read = async (signal: AbortSignal): Promise<string> => {
      const answer = await request(source, "resources/read", { uri }, signal);
      const texts = fieldsIn(answer.contents).map(({ text }) => text);
      return splitFrontMatter(texts.join("\n")).body;
    };
    return {
      slug: wordOf(name),
      description: oneLine((isObject(frontmatter) ? frontmatter : entry).description),
      read,
    };
  });
}

async function listAll(source: Source, kind: string): Promise<JsonObject[]> {
  const signal = AbortSignal.timeout(listingTimeoutMs);
  const pages: JsonObject[][] = [];
  let cursor: unknown;
  do {
    const answer = await request(source, `${kind}/list`, cursor ? { cursor } : {}, signal);
    pages.push(fieldsIn(answer[kind]));
    cursor = answer.nextCursor;
  } while (cursor && pages.length < maxPages);
  return pages.flat();
}

async function request(source: Source, method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
  const answer = await source.request?.(method, params, { signal });
  if (answer && !answer.isError) return answer;
  throw new SourceError(`${source.name} refused ${method}`, { sent: false });
}

function fieldsIn(list: unknown): JsonObject[] {
  return listOf(list).filter(isObject);
}
