import { tryJson } from "./json.js";

interface FormatGuess {
  /** As `yq -p` names it. */
  format: "json" | "yaml" | "csv" | "tsv" | "xml" | "toml" | "html" | "markdown" | "python";
  /** Completes "It looks like". */
  description: string;
  /** A command that gives all of it as JSON, or as readable text. */
  converter: string;
  /** A command that shows how a long one is laid out. */
  overview: string;
}

const sampleLength = 4096;

function viaYq(format: FormatGuess["format"], description: string, filter = ""): FormatGuess {
  const yq = `yq ${format === "yaml" ? "" : `-p ${format} `}-o json`;
  const start =
    format === "xml" ? ".[] | objects | keys" : /^(?:csv|tsv|html)$/.test(format) ? ".[:2]" : ".[:2]? // keys";
  return {
    format,
    description,
    converter: filter ? `${yq} '${filter}'` : yq,
    overview: `${yq} '${filter && `${filter} | `}${start}'`,
  };
}

/** Whether most of the first lines have one number of fields, and more than one. */
function isTable(lines: string[], separator: string): boolean {
  const widths = lines.slice(0, 12).map((line) => line.replace(/"[^"]*"/g, "").split(separator).length);
  const width = widths[Math.min(2, widths.length - 1)] ?? 0;
  const isProse =
    separator !== "\t" &&
    lines.slice(0, 3).every((line) => line.includes(`${separator} `) && /[a-z] [a-z]+ [a-z]/.test(line));
  return (
    width > 1 &&
    widths.length > 1 &&
    !isProse &&
    widths.filter((other) => other === width).length >= Math.max(2, widths.length * 0.7)
  );
}

/** What a text that is not plain JSON seems to be, from its start. Nothing for prose, logs and code. */
export function guessFormat(text: string): FormatGuess | undefined {
  const start = text
    .slice(0, sampleLength)
    .replace(/^\ufeff/, "")
    .trimStart();
  const lines = start.split(/\r?\n/).filter((line) => line.trim() !== "");
  if (text.length >= sampleLength && lines.length > 2) lines.pop();
  const share = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length / lines.length;
  const isPage =
    /^(?:<\?xml[^>]*>\s*)?(?:<!--[\s\S]*?-->\s*)*<(?:!doctype html|html|head|body|div|p|h\d|ul|a|span|section|article|main)[\s>]/i.test(
      start,
    );
  if (
    /^(?:<[^>]*>[^<]{0,200}){0,3}<table[\s>]/i.test(start) ||
    (!start.startsWith("<") && /^<table[\s>]/im.test(start))
  )
    return viaYq("html", "an HTML table");
  if (isPage) return { format: "html", description: "HTML", converter: "html2text", overview: "html2text" };
  if (/^<[?!A-Za-z][^>]*>/.test(start)) return viaYq("xml", "XML");
  if (/^[[({][[({\s]*(?:\w+\(|'|(?:-?[\d.]+|"[^"]*")[,:] *(?:'|None\b|True\b|False\b))|^\[\(/.test(start))
    return viaYq("python", "a Python literal");
  if (/^[[{]/.test(start) && !/^\[\[?[A-Za-z_][\w.-]*\]\]?\s*$/.test(lines[0] ?? "")) {
    const hasProse = /^(?:[\]}]|[[{].*[\]}])\s+[^\s[{"\d,\]}]/m.test(start);
    return hasProse && /^[[{\s]*["\d\]}]/.test(start) ? viaYq("json", "JSON followed by text") : undefined;
  }
  const fence = /^ *```(ya?ml|json|csv)\s*$/m.exec(start)?.[1];
  if (fence) return viaYq("markdown", `Markdown with a ${fence} block`, "iterables");
  if (/^.*\|.*\r?\n *\|? *:?-+:? *\|[-|: ]*\r?$/m.test(start)) return viaYq("markdown", "a Markdown table");
  if (share(/^\s*(?:#|\[\[?[\w."-]+\]\]?\s*$|[\w."-]+ = ["'[{\dtf-])/) > 0.7 && share(/ = /) > 0)
    return viaYq("toml", "TOML");
  const isYaml =
    lines.length > 1 &&
    share(/^(?:#|---|\s|- |[\w."'/$-]+:(?: |$))/) === 1 &&
    share(/^[\s-]*[\w."'/$-]+:(?: |$)/) > 0.3;
  if (isYaml && !/^[^\n{]*:\s*[[{]\s*\n/.test(start)) return viaYq("yaml", "YAML");
  if (/(?:^|: )(?:\{\s*"|\[\s*\{\s*")/m.test(start) && tryJson(start) === undefined)
    return viaYq("json", "JSON within other text");
  if (isTable(lines, "\t")) return viaYq("tsv", "TSV");
  return isTable(lines, ",") || isTable(lines, ";") ? viaYq("csv", "CSV") : undefined;
}
