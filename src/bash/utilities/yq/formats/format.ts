import type { Codec } from "./codec.js";

interface Format {
  /** Other names, for `-p`, `-o` and the ends of file names. */
  aliases: string[];
  isRead: boolean;
  isWritten: boolean;
  load(): Promise<Codec>;
}

const format = (use: "r" | "w" | "rw", aliases: string[], load: Format["load"]): Format => ({
  aliases,
  isRead: use.includes("r"),
  isWritten: use.includes("w"),
  load,
});

export const formats = {
  yaml: format("rw", ["y", "yml"], async () => (await import("./yaml.js")).yaml),
  json: format("rw", ["j", "jsonl", "ndjson", "jsonc"], async () => (await import("./json.js")).json),
  csv: format("rw", ["c"], async () => (await import("./csv.js")).csv),
  tsv: format("rw", ["t"], async () => (await import("./csv.js")).tsv),
  xml: format("rw", ["x"], async () => (await import("./xml.js")).xml),
  toml: format("rw", [], async () => (await import("./toml.js")).toml),
  props: format("rw", ["p", "properties"], async () => (await import("./flat.js")).props),
  shell: format("w", ["s"], async () => (await import("./flat.js")).shell),
  html: format("r", ["htm"], async () => (await import("./html.js")).html),
  markdown: format("r", ["md"], async () => (await import("./markdown.js")).markdown),
  python: format("r", ["py"], async () => (await import("./python.js")).python),
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;

/** Gives a format that has been loaded. */
export type Codecs = (format: FormatName) => Codec;

export const formatNames = Object.keys(formats) as FormatName[];

export function formatNamed(word: string): FormatName | undefined {
  const lower = word.toLowerCase();
  return formatNames.find((name) => name === lower || formats[name].aliases.includes(lower));
}

export function formatOfFile(path: string): FormatName | undefined {
  return formatNamed(/\.(\w{2,})$/.exec(path)?.[1] ?? "");
}
