import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../../bash/runtime/errors.js";
import { isObject } from "../../bash/text/json.js";
import type { Skill } from "../../tools/protocol/skill.js";
import { splitFrontMatter } from "../../tools/skills/front-matter.js";
import { skillSchema } from "./control-schema.js";
import { parseJson, readText } from "./document.js";
import { ConfigError } from "./errors.js";
import { validate } from "./validate.js";

/** The skills given inline, and those at the paths among them. */
export async function loadSkills(entries: readonly (Skill | string)[]): Promise<Skill[]> {
  const lists = await Promise.all(entries.map((entry) => (typeof entry === "string" ? loadPath(entry) : [entry])));
  const slugs = new Set<string>();
  for (const { slug } of lists.flat()) {
    if (slugs.has(slug.toLowerCase())) throw new ConfigError(`skills: two have the slug ${slug}. Rename one.`);
    slugs.add(slug.toLowerCase());
  }
  return lists.flat();
}

async function loadPath(path: string): Promise<Skill[]> {
  if (!existsSync(path)) throw new ConfigError(`skills: there is no file or folder ${path}.`);
  if (!statSync(path).isDirectory()) return /\.md$/i.test(path) ? [await fromMarkdown(path)] : fromJsonLines(path);
  const own = pagesIn(path);
  const files = own.length > 0 ? own : readdirSync(path).flatMap((name) => pagesIn(join(path, name)));
  if (files.length === 0) throw new ConfigError(`skills: neither ${path} nor a folder in it has a SKILL.md.`);
  return Promise.all(files.sort().map(fromMarkdown));
}

function pagesIn(folder: string): string[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names.filter((name) => name.toLowerCase() === "skill.md").map((name) => join(folder, name));
}

/** A skill a line, or one JSON array of them. */
async function fromJsonLines(file: string): Promise<Skill[]> {
  const text = await located(file, () => readText(file));
  if (text.trimStart().startsWith("[")) {
    const items = (await located(file, () => parseJson(text))) as unknown[];
    return Promise.all(items.map((item, index) => checked(`${file}[${index}]`, () => item)));
  }
  const skills = text
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      /^\s*($|\/\/|#)/.test(line) ? [] : checked(`${file}:${index + 1}`, () => parseJson(line)),
    );
  if (skills.length === 0) throw new ConfigError(`skills: ${file} holds no skill.`);
  return Promise.all(skills);
}

function fromMarkdown(file: string): Promise<Skill> {
  return checked(file, async () => {
    const { header, body } = splitFrontMatter(readText(file));
    const parsed = header.trim() ? (await import("js-yaml")).load(header) : {};
    const {
      name = basename(dirname(resolve(file))),
      description,
      "allowed-tools": tools,
    } = isObject(parsed) ? parsed : {};
    const allowedToolsNames = typeof tools === "string" ? tools.split(/[\s,]+/).filter(Boolean) : tools;
    return { slug: name, description, instructions: body, options: { allowedToolsNames } };
  });
}

function checked(place: string, read: () => unknown): Promise<Skill> {
  return located(place, async () => validate(skillSchema, await read()));
}

async function located<T>(place: string, read: () => T): Promise<Awaited<T>> {
  try {
    return await read();
  } catch (error) {
    throw new ConfigError(`skills: ${place}: ${messageOf(error)}`);
  }
}
