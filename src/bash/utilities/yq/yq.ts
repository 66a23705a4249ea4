import type { Command } from "../../command/command.js";
import type { Context } from "../../command/context.js";
import { defineCommand } from "../../command/define.js";
import { textInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import { type Evaluation, evaluate, evaluateToStdout } from "./evaluate.js";
import { type FormatName, formatOfFile, formats } from "./formats/format.js";
import { documentsOf, readSource, splitFrontMatter } from "./inputs.js";
import { compile } from "./language/program.js";
import { chosenFormat, forGetopt, isOn, optionTable, settingsOf, type YqOptions } from "./options.js";
import { hasMatch, type Printing, resultsIn } from "./results.js";
import { longestWithPresentation, type YqInput } from "./sources.js";
import { runStep } from "./tasks.js";

const notes = `EXPR is mikefarah's yq, and all of jq works in it. eval-all (ea) sees all documents at once.
  yq '.items[] | select(.name == "web*") | .image' f.yaml
  V=2 yq -i '.version = strenv(V)' f.yaml
  yq -p csv -o json '.[] | select(.total > 100)'
  yq -p xml '.feed.entry[].link.+@href'    attributes are +@NAME, text beside them is +content
  yq -p html -o csv 'select(di == 0)'      each table is a document, as is each fenced block of markdown
-p json skips prose around the JSON; -p python reads what Python prints.`;

interface Operands {
  expression: string;
  files: string[];
  seesAll: boolean;
}

/** As in yq, a first operand that names a file is no expression. */
async function readOperands(options: YqOptions, operands: string[], io: Context): Promise<Operands> {
  const subcommand = /^(?:e|eval|ea|eval-all)$/.test(operands[0] ?? "") ? operands[0] : undefined;
  const files = operands.slice(subcommand ? 1 : 0);
  const [first = ""] = files;
  const isFile =
    first === "-" ||
    /^\/dev\//.test(first) ||
    io.fs.find(first, io.cwd)?.type === "file" ||
    (/^[\w/-][\w./-]*$/.test(first) && formatOfFile(first));
  const given = options.fromFile === undefined ? options.expression : await io.readAll(options.fromFile);
  const expression = given ?? (isFile ? undefined : files.shift()) ?? ".";
  return { expression, files, seesAll: subcommand === "ea" || subcommand === "eval-all" };
}

/** With `-p` and no `-o`, yq prints YAML. */
function outputFormat(options: YqOptions, first: YqInput | undefined): FormatName {
  const chosen = options.tojson ? "json" : chosenFormat(options.outputFormat, "-o");
  const own = first && (options.inplace || !chosenFormat(options.inputFormat, "-p")) ? first.format : "yaml";
  if (options.inplace && !formats[own].isWritten)
    throw new ShellError(`-i cannot write ${own}`, {
      hint: "For YAML at the top of a page, add --front-matter=process.",
    });
  return chosen ?? (formats[own].isWritten ? own : "yaml");
}

/** Only the sources whose comments or layout the output needs are copied to the worker. */
function runPrinting<Step extends "print" | "edit">(
  step: Step,
  printing: Printing,
  io: Context,
): ReturnType<typeof runStep<Step>> {
  const isNeeded = ({ format }: YqInput): boolean =>
    step === "edit" || (format === printing.format && /yaml|toml|xml/.test(format));
  const isTooLong = ({ text }: YqInput): boolean => step === "print" && text.length > longestWithPresentation;
  const sources = printing.sources.map((source) =>
    isNeeded(source) && !isTooLong(source) ? source : { ...source, text: "", isTooLong: isNeeded(source) },
  );
  const length = sources.reduce((sum, { text }) => sum + text.length, printing.output.length);
  const used = [printing.format, ...(step === "edit" ? sources.map(({ format }) => format) : [])];
  return runStep(step, { ...printing, sources }, { formats: used, length }, io);
}

async function writeSplit(nameExpression: string, printing: Printing, evaluation: Evaluation): Promise<void> {
  const { io } = evaluation;
  const documents = [Array.from(resultsIn(printing.output), ([, , json]) => json)];
  const { output } = await evaluate(compile(`di as $index | [${nameExpression}][0] | tostring`).code, {
    ...evaluation,
    documents,
  });
  const texts = (await runPrinting("print", { ...printing, terminator: "\0" }, io)).text.split("\0");
  for (const [[, index], , json] of resultsIn(output)) {
    const name: string = JSON.parse(json);
    const ending = /\.[A-Za-z0-9]+$/.test(name) ? "" : printing.format === "yaml" ? ".yml" : `.${printing.format}`;
    await io.openOutput(name + ending).write(`${texts[index]}\n`, io.budget);
  }
}

async function runOn({ expression, files, seesAll }: Operands, options: YqOptions, io: Context): Promise<void> {
  const settings = settingsOf(options);
  if (options.inplace && (files[0] ?? "-") === "-") throw new ShellError("-i needs a file");
  if (options.nullInput && files.length > 0)
    throw new ShellError("-n takes no files", { hint: 'Read them in the expression: load("FILE")' });

  const sources: YqInput[] = [];
  const chosen = chosenFormat(options.inputFormat, "-p");
  for (const name of options.nullInput ? [] : files.length > 0 ? files : ["-"])
    sources.push(await readSource(name, chosen, io));
  let page = "";
  if (options.frontMatter && sources[0]) [sources[0], page] = splitFrontMatter(sources[0]);
  if (options.frontMatter === "extract" && !options.inplace) page = "";
  const hasTags = sources.some(({ text, format }) => format === "yaml" && /[:-] ![A-Za-z]/.test(text));
  const format = outputFormat(options, sources[0]);
  const program = compile(expression, {
    seesAll,
    hasTags,
    keepsAliases:
      format === "yaml" && sources.some((source) => source.format === "yaml" && /[\s[,]&\S/.test(source.text)),
    isAllText: sources.length > 0 && sources.every((source) => source.format === "xml" || source.format === "props"),
    getEnv: (name) => io.process.getEnv(name),
    bindings: options.bind?.join(""),
  });
  const documents: string[][] = [];
  for (const source of sources) documents.push(await documentsOf(source, settings, io));
  if (documents.every((list) => list.length === 0)) documents[0] = ["null"];

  const evaluation: Evaluation = { sources, documents, loaded: [], settings, io };
  const unwraps = isOn(options.unwrapScalar) ?? (options.raw || format !== "json");
  const isStreamed =
    format === "json" &&
    settings.indent <= 7 &&
    !(options.inplace || options.exitStatus || options.splitExp || options.nulOutput || page);
  if (isStreamed && program.plainCode) {
    const layout = settings.indent === 0 ? ["-c"] : ["--indent", String(settings.indent)];
    await evaluateToStdout(program.plainCode, unwraps ? [...layout, "-r"] : layout, evaluation);
    return;
  }

  const printing: Printing = {
    ...(await evaluate(program.code, evaluation)),
    sources: [
      ...(options.nullInput ? [{ name: "-", text: "", format: "json" as const }] : sources),
      ...evaluation.loaded,
    ],
    expression,
    format,
    settings,
    unwraps,
    isGuessed: options.outputFormat === undefined,
    isPretty: options.prettyPrint === true,
    isRestyled: Boolean(options.prettyPrint || options.indent || options.compact),
    separates: options.noDoc ? "never" : program.separates,
    explodes: program.explodes,
    hasNewItems: program.hasNewItems,
    numerals: program.numerals,
    terminator: options.nulOutput && "\0",
  };
  const fails = options.exitStatus && !hasMatch(printing.output);
  if (options.splitExp !== undefined) await writeSplit(options.splitExp, printing, evaluation);
  else if (options.inplace) {
    const text = fails ? undefined : await runPrinting("edit", printing, io);
    if (text !== undefined) await io.writeFile(files[0] as string, text + page);
  } else {
    const { text, notes } = await runPrinting("print", printing, io);
    for (const note of notes) await io.warn(note);
    for await (const chunk of io.chunks(textInput(text + page))) await io.print(chunk);
  }
  if (fails) throw new ShellError("no matches found");
}

async function runYq(options: YqOptions, words: string[], io: Context): Promise<number> {
  const operands = await readOperands(options, words, io);
  // The real yq would write the results of all the files into the first.
  const editsEach = options.inplace && !operands.seesAll && operands.files.length > 1;
  for (const files of editsEach ? operands.files.map((file) => [file]) : [operands.files])
    await runOn({ ...operands, files }, options, io);
  return 0;
}

const command = defineCommand({
  name: "yq",
  summary: "Query, edit and convert YAML, JSON, CSV, XML, TOML, and tables in HTML or Markdown",
  operands: "[eval-all] [EXPR] [FILE]...",
  options: optionTable,
  notes,
  run: ({ options, operands, io }) => runYq(options, operands, io),
});

export const yq: Command = {
  ...command,
  async run(args, io) {
    // Scripts look for these words to tell this yq from the one in Python.
    if (args[0] !== "--version" && args[0] !== "-V") return command.run(forGetopt(args), io);
    await io.print("yq (mcpsh, with the options of https://github.com/mikefarah/yq/) version v4\n");
    return 0;
  },
};
