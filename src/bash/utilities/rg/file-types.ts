import { UsageError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import type { RgInvocation } from "./options.js";

/** Each type's names, and the globs of its files. A word that starts with a dot is an ending. */
const types: Record<string, string> = {
  c: ".[chH] .[chH].in .cats",
  config: ".cfg .conf .config .ini",
  cpp: ".[ChH] .[ch]pp .[ch]xx .cc .hh .inl .[ChH].in .[ch]pp.in .[ch]xx.in .cc.in .hh.in",
  "cs csharp": ".cs",
  css: ".css .scss",
  csv: ".csv",
  dart: ".dart",
  diff: ".diff .patch",
  docker: "*Dockerfile*",
  go: ".go",
  graphql: ".graphql .graphqls",
  html: ".htm .html .ejs",
  java: ".java .jsp .jspx .properties",
  js: ".js .jsx .mjs .cjs .vue",
  json: ".json .sarif composer.lock",
  jsonl: ".jsonl",
  kotlin: ".kt .kts",
  log: ".log",
  lua: ".lua",
  make: ".mk .mak [Mm]akefile Makefile.* makefile.am makefile.in GNUmakefile",
  "md markdown": ".md .markdown .mdx .mdown .mdwn .mkd .mkdn",
  php: ".php .php[34578] .pht .phtml",
  "proto protobuf": ".proto",
  "py python": ".py .pyi",
  rst: ".rst",
  ruby: ".rb .rbw .rake .gemspec .irbrc Gemfile Rakefile config.ru",
  rust: ".rs",
  scala: ".scala .sbt",
  sh: ".sh .bash .[ckz]sh .tcsh .env .bashrc .[ckz]shrc [.]bash_profile [.]profile [.]zprofile [.]zshenv",
  sql: ".sql .psql",
  svelte: ".svelte .svelte.ts",
  svg: ".svg",
  swift: ".swift",
  tf: ".tf .tfvars .tf.json .tfvars.json .terraform.lock.hcl",
  toml: ".toml Cargo.lock",
  "ts typescript": ".ts .tsx .cts .mts",
  txt: ".txt",
  vue: ".vue",
  xml: ".xml .xml.dist .rng .sch .xjb .xsd .xsl .xslt .dtd .xhtml",
  yaml: ".yaml .yml",
};

/** Whether `-t` and `-T` select a file's name, or `undefined` if they say nothing of it. The last that fits decides. */
export function typeFilter({ options, sequence }: RgInvocation): (name: string) => boolean | undefined {
  const choices = sequence.flatMap(([key, type]) =>
    key === "type" || key === "typeNot" ? { names: namesOf(type as string), isWanted: key === "type" } : [],
  );
  const otherwise = options.type ? false : undefined;
  return (name) => choices.findLast(({ names }) => names.test(name))?.isWanted ?? otherwise;
}

function namesOf(type: string): RegExp {
  const globs = Object.entries(types).find(([spellings]) => spellings.split(" ").includes(type))?.[1];
  if (!globs) {
    throw new UsageError(`unrecognized file type ${preview(type)}`, {
      hint: `Use -g '*.EXTENSION', or one of: ${Object.keys(types).join(" ")}`,
    });
  }
  const sources = globs
    .split(" ")
    .map((glob) => glob.replace(/^\./, "*.").replaceAll(".", "\\.").replaceAll("*", ".*"));
  return new RegExp(`^(?:${sources.join("|")})$`, "s");
}
