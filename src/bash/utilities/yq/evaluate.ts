import type { Context } from "../../command/context.js";
import { Collector, type Input, type Output, PulledInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import { changeCase } from "../../text/text.js";
import { runJq } from "../jq/run.js";
import type { CodecSettings } from "./formats/codec.js";
import { type FormatName, formatOfFile } from "./formats/format.js";
import type { Path } from "./formats/value.js";
import { documentsOf, printText } from "./inputs.js";
import type { PresentationChange } from "./results.js";
import type { DocumentId, PresentationQuestion, YqInput } from "./sources.js";
import { runStep } from "./tasks.js";

/** An answer can lead to another question, as in `load(...) | .a | from_yaml`. */
const maxRounds = 12;

/** What `yq__ask` sends. */
type Question =
  | ["read", FormatName, text: string]
  | ["write", FormatName, indent: number, json: string]
  | ["load", FormatName | "text" | null, path: string]
  | ["case", upper: boolean, text: string]
  | ["presentation", property: string, DocumentId, Path];

export interface Evaluation {
  sources: YqInput[];
  /** As JSON, for each source. */
  documents: string[][];
  /** The files that `load` has read, whose comments may belong in the output. */
  loaded: YqInput[];
  settings: CodecSettings;
  io: Context;
}

function programInput(documents: string[][]): Input {
  const pieces = (function* () {
    let batch = "";
    for (const [file, list] of documents.entries()) {
      for (const [index, json] of list.entries()) {
        batch += `[${file},${index}] ${json}\n`;
        if (batch.length < 65536) continue;
        yield batch;
        batch = "";
      }
    }
    if (batch) yield batch;
  })();
  return new PulledInput(pieces.next().value ?? "", () => pieces.next().value ?? undefined);
}

/** jq's message, without the places in a program and an input that the user never saw. */
function failure(stderr: string): ShellError {
  const unknown = /(\$?[\w@]+)(?:\/\d+)? is not (?:defined|a valid format)/.exec(stderr)?.[1];
  if (unknown) {
    const hint = unknown.startsWith("$")
      ? `For a shell variable: NAME=value yq '... strenv(NAME)'`
      : "Strings take double quotes, and keys a dot. The functions are jq's and those in yq --help.";
    return new ShellError(`${unknown} is not defined, or not with these arguments`, { hint });
  }
  const message = stderr
    .replace(/^jq: (?:error)?(?: \(at .*?\))?:? ?/, "")
    .replace(/ at <top-level>[\s\S]*/, "")
    .trim();
  return new ShellError(message, {
    hint: /^Cannot index array with/.test(message) ? "Go through its items with [], as in .[].name" : undefined,
  });
}

async function run(
  args: string[],
  evaluation: Evaluation,
  stdout: Output,
): Promise<{ status: number; reports: unknown[][]; errors: string }> {
  const { sources, documents, io } = evaluation;
  const stderr = new Collector();
  const names = JSON.stringify(sources.map(({ name }) => name));
  const status = await runJq(["-n", "--argjson", "__files", names, ...args], io, {
    stdin: programInput(documents),
    stdout,
    stderr,
  });
  const reports: unknown[][] = [];
  let errors = "";
  for await (const lines of io.lines(new PulledInput(stderr.text))) {
    for (const line of lines) {
      if (line.startsWith('["DEBUG:",["yq:')) reports.push(JSON.parse(line)[1]);
      else errors += `${line}\n`;
    }
  }
  return { status, reports, errors };
}

async function finish({ status, errors }: { status: number; errors: string }, io: Context): Promise<void> {
  if (status !== 0) throw failure(errors);
  if (errors) await io.printError(errors);
}

/** For JSON, which jq can print itself. */
export async function evaluateToStdout(code: string, flags: string[], evaluation: Evaluation): Promise<void> {
  await finish(await run([...flags, code], evaluation, evaluation.io.stdout), evaluation.io);
}

/** The JSON of each value that answers the question. */
async function answer(
  question: Exclude<Question, ["presentation", ...unknown[]]>,
  { settings, loaded, io }: Evaluation,
): Promise<string[]> {
  if (question[0] === "case") return [JSON.stringify(changeCase(question[2], question[1]))];
  if (question[0] === "write")
    return [JSON.stringify(await printText(question[3], question[1], { ...settings, indent: question[2] }, io))];
  const [kind, format, subject] = question;
  const text = kind === "load" ? await io.readAll(subject) : subject;
  if (format === "text") return [JSON.stringify(text)];
  const name = kind === "load" ? subject : `from_${format}`;
  const source = { name, text, format: format ?? formatOfFile(subject) ?? "yaml" };
  if (kind === "load") loaded.push(source);
  const documents = await documentsOf(source, settings, io);
  return documents.length === 1 ? documents : [documents.length === 0 ? "null" : `[${documents.join(",")}]`];
}

async function answerAll(keys: Set<string>, evaluation: Evaluation): Promise<string[]> {
  const answers: string[] = [];
  const add = (key: string, json: string): number => answers.push(`${JSON.stringify(key)}:${json}`);
  const presentations = evaluation.sources.map(() => new Map<string, PresentationQuestion>());
  for (const key of keys) {
    const question: Question = JSON.parse(key);
    if (question[0] === "presentation")
      presentations[question[2][0]]?.set(key, [question[1], question[2][1], question[3]]);
    else {
      try {
        add(key, `{"values":[${await answer(question, evaluation)}]}`);
      } catch (error) {
        if (!(error instanceof ShellError)) throw error;
        add(key, JSON.stringify({ error: error.message }));
      }
    }
  }
  for (const [file, asked] of presentations.entries()) {
    if (asked.size === 0) continue;
    const { text } = evaluation.sources[file] as YqInput;
    const found = await runStep(
      "presentation",
      { text, questions: [...asked.values()] },
      { formats: [], length: text.length },
      evaluation.io,
    );
    for (const [index, key] of [...asked.keys()].entries()) add(key, JSON.stringify({ values: [found[index]] }));
  }
  return answers;
}

/**
 * Runs a program. jq cannot call back for `from_yaml` or `load`, so a run that needs such a value reports its
 * question and goes on without it. It is then repeated with the answers.
 */
export async function evaluate(
  code: string,
  evaluation: Evaluation,
): Promise<{ output: string; presentationChanges: PresentationChange[] }> {
  let answers: string[] = [];
  for (let round = 0; round < maxRounds; round++) {
    const stdout = new Collector();
    const outcome = await run(["-c", "--argjson", "__answers", `{${answers}}`, code], evaluation, stdout);
    const reported = (kind: string): unknown[][] =>
      outcome.reports.filter(([first]) => first === kind).map((report) => report.slice(1));
    const questions = new Set(reported("yq:ask").flat() as string[]);
    if (questions.size === 0) {
      await finish(outcome, evaluation.io);
      return { output: stdout.text, presentationChanges: reported("yq:presentation") as PresentationChange[] };
    }
    answers = answers.concat(await answerAll(questions, evaluation));
  }
  throw new ShellError(`over ${maxRounds} conversions depend on one another`, {
    hint: "Split the expression over several calls.",
  });
}
