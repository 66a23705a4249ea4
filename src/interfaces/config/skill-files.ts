import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { messageOf } from "../../bash/runtime/errors.js";
import { isObject } from "../../bash/text/json.js";
import { oneLine } from "../../bash/text/prose.js";
import { wordOf } from "../../tools/catalog/names.js";
import type { LoadedSkill, Skill } from "../../tools/protocol/skill.js";
import { readFrontMatter, splitFrontMatter } from "../../tools/skills/front-matter.js";
import { withoutNulls } from "../../tools/sources/repair-message.js";
import { skillSchema } from "./control-schema.js";
import { parseJson, readText } from "./document.js";
import { ConfigError } from "./errors.js";
import { findSkillPages, isSkillPage, listSideFiles } from "./skill-folders.js";
import { validate } from "./validate.js";

type Warn = (message: string) => void;

/** A skill, and the file that it came from unless it was given inline. */
interface Found {
  skill: LoadedSkill;
  file?: string;
}

/** The skills given inline, and those at the paths among them. One that cannot be read is left out with a warning. */
export async function loadSkills(entries: readonly (Skill | string)[], warn: Warn): Promise<LoadedSkill[]> {
  const lists = await Promise.all(
    entries.map((entry): Found[] | Promise<Found[]> =>
      typeof entry === "string" ? loadPath(entry, warn) : [{ skill: known(entry) }],
    ),
  );
  const bySlug = new Map<string, Found>();
  const holderOf = (slug: string): Found | undefined => bySlug.get(slug.toLowerCase());
  for (const found of lists.flat()) {
    const { skill, file } = found;
    const first = holderOf(skill.slug);
    if (!first) bySlug.set(skill.slug.toLowerCase(), found);
    else if (!file || !first.file) throw new ConfigError(`skills: two have the slug ${skill.slug}. Rename one.`);
    // Repositories keep a copy of a skill for each client.
    else if (first.skill.instructions !== skill.instructions) {
      const slug = foldersAbove(file, skill.slug)
        .map((folder) => `${folder}.${skill.slug}`)
        .find((name) => !holderOf(name));
      if (slug) bySlug.set(slug.toLowerCase(), { skill: { ...skill, slug }, file });
      warn(`skills: ${file} has the same slug as ${first.file}, so it is ${slug ? `named ${slug}` : "left out"}.`);
    }
  }
  return [...bySlug.values()].map(({ skill }) => skill);
}

/** Folder names that could tell two skills of one slug apart, nearest first. */
function foldersAbove(file: string, slug: string): string[] {
  const names = dirname(resolve(file))
    .split(/[/\\]/)
    .map((name) => wordOf(name).replace(/^\.+/, ""));
  return names.filter((name) => name && name !== slug && name !== "skills").reverse();
}

async function loadPath(path: string, warn: Warn): Promise<Found[]> {
  if (!existsSync(path)) throw new ConfigError(`skills: there is no file or folder ${path}.`);
  const leaveOut = (place: string, error: unknown): [] => {
    warn(`skills: ${place} is left out: ${messageOf(error)}`);
    return [];
  };
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !/\.md$/i.test(path)) return fromJsonLines(path, leaveOut);
  const files = isFolder ? findSkillPages(path, leaveOut) : [path];
  if (files.length === 0) throw new ConfigError(`skills: neither ${path} nor a folder in it has a SKILL.md.`);
  const found = files.map((file) =>
    fromMarkdown(file).then(
      (skill): Found[] => [{ skill, file }],
      (error) => leaveOut(file, error),
    ),
  );
  return (await Promise.all(found)).flat();
}

/** A file without one good skill is more likely the wrong file, so that is an error. */
async function fromJsonLines(file: string, leaveOut: (place: string, error: unknown) => void): Promise<Found[]> {
  const refuse = (place: string, error: unknown): never => {
    throw new ConfigError(`skills: ${place}: ${messageOf(error)}`);
  };
  const found: Found[] = [];
  const failures: [place: string, error: unknown][] = [];
  for (const [place, read] of await itemsIn(file).catch((error: unknown) => refuse(file, error))) {
    try {
      const item = await read();
      // Exports write null for a field that is not set.
      found.push({ skill: known(validate(skillSchema, isObject(item) ? withoutNulls(item) : item)), file });
    } catch (error) {
      failures.push([place, error]);
    }
  }
  if (found.length === 0) refuse(...(failures[0] ?? [file, "it holds no skill."]));
  for (const failure of failures) leaveOut(...failure);
  return found;
}

type Item = [place: string, read: () => unknown];

/** A skill a line, or one JSON array of them. */
async function itemsIn(file: string): Promise<Item[]> {
  const text = readText(file);
  if (text.trimStart().startsWith("["))
    return ((await parseJson(text)) as unknown[]).map((item, index) => [`${file}[${index}]`, () => item]);
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index): Item[] =>
      /^\s*($|\/\/|#)/.test(line) ? [] : [[`${file}:${index + 1}`, () => parseJson(line)]],
    );
}

async function fromMarkdown(file: string): Promise<LoadedSkill> {
  const text = readText(file);
  const { header, body } = splitFrontMatter(text);
  if (!header && !body) throw new ConfigError("it is empty.");
  if (!header && /^---\s+name:/.test(body)) throw new ConfigError("its front matter has no closing --- line.");
  const { name, description, "allowed-tools": tools } = await readFrontMatter(header);
  const folder = dirname(resolve(file));
  return {
    slug: (oneLine(textsIn(name).join(" ")) || basename(folder)).replace(/\s+/g, "-"),
    description: textsIn(description).join(" "),
    instructions: body,
    // Other clients write `Bash(git add:*)`, with spaces and commas inside the brackets.
    options: { allowedToolsNames: textsIn(tools).flatMap((list) => list.match(/[^\s,()[\]"']+(\([^)]*\))?/g) ?? []) },
    // Only a `SKILL.md` owns its folder. Any other page may be among unrelated files.
    sideFiles: () => (isSkillPage(basename(file)) ? listSideFiles(folder) : []),
  };
}

/** To YAML, `[TODO: say what it does]` is a list that holds a map. Deeper values could be aliases without end. */
function textsIn(value: unknown): string[] {
  const pairs = (item: unknown): unknown[] =>
    isObject(item)
      ? Object.entries(item).map(([key, text]) => `${key}: ${typeof text === "string" ? text : ""}`)
      : [item];
  return [value]
    .flat()
    .flatMap(pairs)
    .filter((item) => typeof item === "string");
}

/** Drops the other keys that exported skills have. */
function known({ slug, description, instructions, options }: Skill): Skill {
  return { slug, description, instructions, options };
}
