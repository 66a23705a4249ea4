import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Skill } from "../../catalog/control.js";
import { skillSchema } from "../../config/control-schema.js";
import { ConfigError } from "../../config/errors.js";
import { validate } from "../../config/validate.js";
import { messageOf } from "../../io/errors.js";
import { isObject } from "../../io/json.js";
import { splitFrontMatter } from "./front-matter.js";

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
  if (!statSync(path).isDirectory()) return path.endsWith(".md") ? [await fromMarkdown(path)] : fromJsonLines(path);
  const own = join(path, "SKILL.md");
  const inner = (): string[] => readdirSync(path).map((name) => join(path, name, "SKILL.md"));
  const files = existsSync(own) ? [own] : inner().filter(existsSync).sort();
  if (files.length === 0) throw new ConfigError(`skills: neither ${path} nor a folder in it has a SKILL.md.`);
  return Promise.all(files.map(fromMarkdown));
}

function fromJsonLines(file: string): Promise<Skill[]> {
  const lines = readFileSync(file, "utf8").split("\n");
  return Promise.all(
    lines.flatMap((line, index) => (line.trim() ? checked(`${file}:${index + 1}`, () => JSON.parse(line.trim())) : [])),
  );
}

function fromMarkdown(file: string): Promise<Skill> {
  return checked(file, async () => {
    const { header, body } = splitFrontMatter(readFileSync(file, "utf8"));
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

async function checked(place: string, read: () => unknown): Promise<Skill> {
  try {
    return validate(skillSchema, await read());
  } catch (error) {
    throw new ConfigError(`skills: ${place}: ${messageOf(error)}`);
  }
}
