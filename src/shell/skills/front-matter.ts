/** The YAML between the `---` lines at the top of a `SKILL.md`, and the text after it. */
export function splitFrontMatter(text: string): { header: string; body: string } {
  const [whole = "", header = ""] = /^\ufeff?---\r?\n(.*?)(?<=\n)---(?:\r?\n|$)/s.exec(text) ?? [];
  return { header, body: text.slice(whole.length).trim() };
}
