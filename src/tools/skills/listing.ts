import { clip, firstSentence, oneLine } from "../../bash/text/prose.js";
import { estimateTokens } from "../../bash/text/tokens.js";
import type { RegisteredSkill } from "../protocol/skill.js";

/** With the rest of its definition, `read_skill` then stays under 1,000 tokens. */
const maxListTokens = 850;
const maxDescriptionChars = 1024;

const lineOf = (slug: string, description: string): string => (description ? `${slug}: ${description}` : slug);

export function skillLine({ slug, description }: RegisteredSkill): string {
  return lineOf(slug, clip(oneLine(description), maxDescriptionChars));
}

/** The fullest list that fits in a function's description: whole lines, short ones, or slugs alone. */
export function briefSkillList(skills: readonly RegisteredSkill[]): string[] {
  const brief = (max: number) => (skill: RegisteredSkill) => lineOf(skill.slug, firstSentence(skill.description, max));
  for (const form of [skillLine, brief(200), brief(80)]) {
    const lines = fitting(skills, form);
    if (lines.length === skills.length) return lines;
  }
  const slugs = fitting(skills, ({ slug }) => slug);
  const more = slugs.length < skills.length ? ` and ${skills.length - slugs.length} more` : "";
  return [`To find the one for a task, run \`search WORDS\` in shell. Skills: ${slugs.join(" ")}${more}`];
}

function fitting(skills: readonly RegisteredSkill[], form: (skill: RegisteredSkill) => string): string[] {
  const lines: string[] = [];
  let tokens = 0;
  for (const skill of skills) {
    const line = form(skill);
    tokens += estimateTokens(line, 4) + 1;
    if (tokens > maxListTokens) break;
    lines.push(line);
  }
  return lines;
}
