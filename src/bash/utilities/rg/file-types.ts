import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";

/** Each type's names, and its files. A word that starts with a dot is an ending. */
const types: Record<string, string> = {
  c: ".c .h .H",
  config: ".cfg .conf .config .ini",
  cpp: ".cpp .cc .cxx .hpp .hh .hxx .h .inl",
  "cs csharp": ".cs",
  css: ".css .scss",
  csv: ".csv",
  dart: ".dart",
  diff: ".diff .patch",
  docker: "Dockerfile",
  go: ".go",
  graphql: ".graphql .graphqls",
  html: ".htm .html .ejs",
  java: ".java .jsp .properties",
  js: ".js .jsx .mjs .cjs .vue",
  json: ".json .sarif composer.lock",
  jsonl: ".jsonl",
  kotlin: ".kt .kts",
  log: ".log",
  lua: ".lua",
  make: ".mk .mak Makefile makefile GNUmakefile",
  "md markdown": ".md .markdown .mdx .mdown .mkd",
  php: ".php .phtml",
  protobuf: ".proto",
  "py python": ".py .pyi",
  rst: ".rst",
  ruby: ".rb .rake .gemspec Gemfile Rakefile",
  rust: ".rs",
  scala: ".scala .sbt",
  sh: ".sh .bash .zsh .ksh .bashrc .zshrc .profile .env",
  sql: ".sql .psql",
  svelte: ".svelte",
  svg: ".svg",
  swift: ".swift",
  tf: ".tf .tfvars",
  toml: ".toml Cargo.lock",
  "ts typescript": ".ts .tsx .cts .mts",
  txt: ".txt",
  vue: ".vue",
  xml: ".xml .xsd .xsl .xslt .dtd .xhtml",
  yaml: ".yaml .yml",
};

/** Tells whether a file's name is of one of the types. */
export function typeMatcher(names: readonly string[] = []): (name: string) => boolean {
  const forms = names.flatMap((name) => {
    const key = Object.keys(types).find((spellings) => spellings.split(" ").includes(name));
    if (key) return (types[key] as string).split(" ");
    throw new UsageError(`unrecognized file type ${preview(name)}`, {
      hint: `Use -g '*.EXTENSION', or one of: ${Object.keys(types).join(" ")}`,
    });
  });
  return (name) => forms.some((form) => (form.startsWith(".") ? name.endsWith(form) : name === form));
}
