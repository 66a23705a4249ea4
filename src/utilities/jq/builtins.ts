/** Names that the compiler calls for syntax: `..`, `=`, and `|=` with its relatives. */
const implied: [syntax: RegExp, name: string][] = [
  [/\.\./, "recurse"],
  [/(?<![=!<>])=(?!=)/, "_assign"],
  [/[|+*/%-]=/, "_modify"],
];

/** Looking through more than this would take longer than parsing every builtin. */
const maxScanLength = 20_000;

/**
 * jq parses all its builtins at each start, which is most of the time of a small call.
 * This gives it only those that a program can reach.
 */
export class Builtins {
  private readonly definitions: { name: string; text: string }[];
  private readonly needs = new Map<string, string[]>();
  readonly all: string;

  constructor(source: string) {
    this.all = source;
    this.definitions = source.split(/^(?=def )/m).map((text) => ({
      name: /\w+(?=[(:])/.exec(text)?.[0] ?? "",
      text: text.replace(/(^|\s)#.*/g, ""),
    }));
    for (const { name } of this.definitions) this.needs.set(name, []);
    for (const { name, text } of this.definitions) this.needs.get(name)?.push(...this.mentionedIn(text));
  }

  /** The definitions that any word of the text may name, and those that they use, in their own order. */
  neededBy(text: string): string {
    if (text.length > maxScanLength || text.includes("builtins")) return this.all;
    const names = new Set(this.mentionedIn(text));
    for (const name of names) for (const needed of this.needs.get(name) ?? []) names.add(needed);
    let source = "";
    for (const { name, text } of this.definitions) if (names.has(name)) source += text;
    return source;
  }

  private mentionedIn(text: string): string[] {
    const names = (text.match(/[A-Za-z_]\w*/g) ?? []).filter((word) => this.needs.has(word));
    for (const [syntax, name] of implied) if (syntax.test(text)) names.push(name);
    return names;
  }
}
