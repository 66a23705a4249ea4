import { wordOf } from "../../catalog/names.js";
import type { Source } from "../../catalog/source.js";
import { type Fields, isFields } from "../../sources/results.js";
import { oneLine } from "../../tools/prose.js";
import { splitFrontMatter } from "./front-matter.js";
import type { ShelvedSkill } from "./shelf.js";

const maxPages = 20;
const listingTimeoutMs = 30_000;
const skillFile = /([^/]+)\/SKILL\.md$/;

/** A server's skills, from MCP's skills extension or else from its `SKILL.md` resources. They reveal no tools. */
export async function listRemoteSkills(source: Source): Promise<ShelvedSkill[]> {
  const entries = await listAll(source, "skills").catch(() => listAll(source, "resources"));
  return entries.flatMap((entry) => {
    const { uri, frontmatter } = entry;
    const name = typeof uri === "string" ? skillFile.exec(uri)?.[1] : undefined;
    if (!name) return [];
    const read = async (signal: AbortSignal): Promise<string> => {
      const answer = await source.request?.("resources/read", { uri }, { signal });
      const texts = fieldsIn(answer?.contents).map(({ text }) => text);
      return splitFrontMatter(texts.join("\n")).body;
    };
    return {
      slug: wordOf(name),
      description: oneLine((isFields(frontmatter) ? frontmatter : entry).description),
      read,
    };
  });
}

async function listAll(source: Source, kind: string): Promise<Fields[]> {
  const signal = AbortSignal.timeout(listingTimeoutMs);
  const pages: Fields[][] = [];
  let cursor: unknown;
  do {
    const answer = await source.request?.(`${kind}/list`, cursor ? { cursor } : {}, { signal });
    pages.push(fieldsIn(answer?.[kind]));
    cursor = answer?.nextCursor;
  } while (cursor && pages.length < maxPages);
  return pages.flat();
}

function fieldsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isFields) : [];
}
