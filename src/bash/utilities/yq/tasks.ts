import type { Context } from "../../command/context.js";
import { runParser } from "../shared/parsing.js";
import { savedLines } from "../shared/saved-text.js";
import type { Codec, CodecSettings, Reader } from "./formats/codec.js";
import { type Codecs, type FormatName, formats } from "./formats/format.js";
import { editedText } from "./in-place.js";
import { type Printing, printResults } from "./results.js";
import { lookUp, type PresentationQuestion } from "./sources.js";

/** The steps of yq that cannot yield. Each takes and gives plain data, so that it can run on a worker. */
const steps = {
  read({ text, format, settings }: { text: string; format: FormatName; settings: CodecSettings }, codecs: Codecs) {
    const notes = new Set<string>();
    const lines = savedLines(text);
    // Data that was copied from a page or a chat comes in a fence.
    const fenced = format === "markdown" ? undefined : /^```\w*\n([\s\S]*\n)```\s*$/.exec(lines)?.[1];
    const documents = (codecs(format).read as Reader)(
      fenced ?? lines,
      settings,
      (note) => notes.size < 5 && notes.add(note),
    );
    return { documents, notes: [...notes] };
  },
  print: (printing: Printing, codecs: Codecs) => printResults(printing, codecs),
  edit: (printing: Printing, codecs: Codecs) => editedText(printing, codecs),
  presentation: (question: { text: string; questions: PresentationQuestion[] }) =>
    lookUp(question.text, question.questions),
};

type Steps = typeof steps;

interface YqTask {
  step: keyof Steps;
  input: unknown;
  formats: FormatName[];
}

export async function prepare(task: YqTask): Promise<() => unknown> {
  const loaded = new Map<FormatName, Codec>();
  for (const name of task.formats) loaded.set(name, await formats[name].load());
  return () => steps[task.step](task.input as never, (name) => loaded.get(name) as Codec);
}

/** `length` is that of the text that the step works on, and `formats` are those that it reads or writes. */
export function runStep<Step extends keyof Steps>(
  step: Step,
  input: Parameters<Steps[Step]>[0],
  needs: { formats: FormatName[]; length: number },
  io: Context,
): Promise<ReturnType<Steps[Step]>> {
  const task: YqTask = { step, input, formats: needs.formats };
  return runParser("bash/utilities/yq/tasks", prepare, task, needs.length, io) as Promise<ReturnType<Steps[Step]>>;
}
