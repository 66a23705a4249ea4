/** The YAML between the `---` lines at the top of a `SKILL.md`, and the text after it. */
export function splitFrontMatter(text: string): { header: string; body: string } {
  const page = text.replace(/\r\n?/g, "\n").trim();
  const [whole = "", header = ""] = /^---[^\S\n]*\n(.*?)(?<=\n)---[^\S\n]*(?:\n|$)/s.exec(page) ?? [];
  return { header, body: page.slice(whole.length).trim() };
}
