import type { OptionValues } from "../../command/options.js";
import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import type { CodecSettings } from "./formats/codec.js";
import { type FormatName, formatNamed, formatNames, formats } from "./formats/format.js";

const usable = (use: "isRead" | "isWritten"): string => formatNames.filter((name) => formats[name][use]).join(", ");

/** A switch that can be turned off, as in `--csv-auto-parse=false`. */
const toggle = { value: "BOOL", optional: true } as const;

export const optionTable = {
  inputFormat: { short: "p", value: "FORMAT", help: `${usable("isRead")}; default: by file name, else yaml` },
  outputFormat: { short: "o", value: "FORMAT", help: `${usable("isWritten")}; default: by file name, else yaml` },
  indent: { short: "I", value: "N", help: "spaces to indent by; 0 puts JSON on one line" },
  raw: { short: "r", long: ["raw-output"], help: "print strings without quotes; the default except for JSON" },
  unwrapScalar: { ...toggle, long: ["unwrapScalar"] },
  noDoc: { short: "N", help: "no --- between documents" },
  prettyPrint: { short: "P", long: ["prettyPrint"], help: "block style, with no needless quotes" },
  exitStatus: { short: "e", help: "exit 1 unless some result is neither null nor false" },
  inplace: {
    short: "i",
    long: ["inplace", "in-place"],
    help: "edit the files, keeping comments and untouched lines",
  },
  nullInput: { short: "n", help: "read no input" },
  nulOutput: { short: "0" },
  splitExp: { short: "s", value: "EXPR", help: "write each result to the file that EXPR names" },
  frontMatter: {
    short: "f",
    value: "extract|process",
    help: "read the YAML at the top of a page; process prints the rest too",
  },
  headerRow: { value: "N", help: "the row of a table that names its columns; 0 gives arrays" },
  csvSeparator: { value: "CHAR", help: "default: found from the text" },
  csvAutoParse: { ...toggle, long: ["csv-auto-parse", "tsv-auto-parse"], help: "false keeps every cell a string" },
  bind: { value: "CODE", repeat: true },
  fromFile: { value: "FILE" },
  expression: { value: "EXPR" },
  compact: { short: "c", long: ["yaml-compact-seq-indent"] },
  tojson: { short: "j" },
  noColors: { short: "MC", long: ["no-colors", "colors"] },
  xmlAttributePrefix: { value: "TEXT" },
  xmlContentName: { value: "NAME" },
  xmlSkipProcInst: toggle,
  xmlSkipDirectives: toggle,
  propertiesSeparator: { value: "TEXT" },
  propertiesArrayBrackets: toggle,
  yamlFixMergeAnchorToSpec: toggle,
} as const;

export type YqOptions = OptionValues<typeof optionTable>;

/** yq takes `-o=json` and `-r=false`, and jq `--arg NAME VALUE`, which getopt does not. */
export function forGetopt(args: readonly string[]): string[] {
  const rest = [...args];
  const words: string[] = [];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--arg" || arg === "--argjson") {
      const [name, value = ""] = rest.splice(0, 2);
      words.push(`--bind=(${JSON.stringify(value)}${arg === "--arg" ? "" : " | fromjson"}) as $${name} | `);
    } else words.push(arg.replace(/^-r=/, "--unwrapScalar=").replace(/^(-[A-Za-z]*[poIsf])=(?=.)/, "$1"));
  }
  return words;
}

function bad(flag: string, value: string, choices: string): never {
  throw new ShellError(`${flag}: ${preview(value)} is not supported`, { hint: `Nothing was done. Use ${choices}.` });
}

export function isOn(value: string | undefined): boolean | undefined {
  if (value === undefined) return undefined;
  return /^(?:|true|false)$/.test(value) ? value !== "false" : bad("a switch", value, "true or false");
}

export function chosenFormat(word: string | undefined, flag: "-p" | "-o"): FormatName | undefined {
  if (word === undefined || word === "auto" || word === "a") return undefined;
  const use = flag === "-p" ? "isRead" : "isWritten";
  const name = formatNamed(word);
  return name && formats[name][use] ? name : bad(flag, word, `one of: ${usable(use)}`);
}

function wholeNumber(flag: string, text: string): number {
  return /^\d{1,2}$/.test(text) ? Number(text) : bad(flag, text, "a number from 0 to 99");
}

export function settingsOf(options: YqOptions): CodecSettings {
  const csvSeparator = options.csvSeparator?.replace("\\t", "\t");
  if (csvSeparator !== undefined && csvSeparator.length !== 1) bad("--csv-separator", csvSeparator, "one character");
  if (options.frontMatter !== undefined && !/^(?:extract|process)$/.test(options.frontMatter)) {
    bad("--front-matter", options.frontMatter, "extract or process. For an expression in a file, use --from-file");
  }
  return {
    // With JSON, -c can only be meant as jq's.
    indent: wholeNumber("-I", options.indent ?? (options.compact ? "0" : "2")),
    compactSequences: options.compact === true,
    csvSeparator,
    parsesCells: isOn(options.csvAutoParse) ?? true,
    headerRow: wholeNumber("--header-row", options.headerRow ?? "1"),
    attributePrefix: options.xmlAttributePrefix ?? "+@",
    contentName: options.xmlContentName ?? "+content",
    skipsInstructions: isOn(options.xmlSkipProcInst) ?? false,
    skipsDirectives: isOn(options.xmlSkipDirectives) ?? false,
    propertySeparator: options.propertiesSeparator ?? " = ",
    propertyBrackets: isOn(options.propertiesArrayBrackets) ?? false,
  };
}
