import type { CommandExpansionPart, ProcessSubstitutionPart } from "unbash";
import { openForReading } from "../../fs/open.js";
import { mapPieces } from "../../io/pieces.js";
import { Pipe } from "../../io/pipe.js";
import { readAll } from "../../io/reading.js";
import { Collector } from "../../io/streams.js";
import { type TaintedStream, taintsOf, within } from "../../io/taint.js";
import { ShellError } from "../../runtime/errors.js";
import { after, attempt, type Maybe } from "../../runtime/maybe.js";
import { jobsEnded, startJob } from "../execution/jobs.js";
import { compileNestedScript } from "../execution/script.js";
import { runChild } from "../execution/subshell.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { trackerOf } from "../taint/tracker.js";
import { compileWordText, type Expander } from "./word.js";

const firstSubstitutionDescriptor = 63;

export function compileCommandSubstitution(part: CommandExpansionPart, source: ScriptText): Expander<string> {
  if (part.text.startsWith("${")) throw source.syntaxError("${ command; } is not supported; use $(command)", part.pos);
  const body = compileNestedScript(part, source);
  return (
    compileFileRead(part, source) ??
    ((sh) => {
      const output = new Collector();
      const child = sh.fork();
      child.setDescriptor(1, { output });
      if (!child.options.inherit_errexit) child.setOption("errexit", false);
      return after(runChild(child, body), (status) =>
        after(jobsEnded(child), () => finish(sh, output.text, status, output)),
      );
    })
  );
}

/** `$(<file)` */
function compileFileRead({ script, text }: CommandExpansionPart, source: ScriptText): Expander<string> | undefined {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  const [redirect, ...others] = command?.type === "Command" && !command.name ? command.prefix : [];
  if (redirect?.type !== "Redirect" || redirect.operator !== "<" || !redirect.target) return undefined;
  if (others.length > 0 || !/^(\$\(|`)\s*</.test(text)) return undefined;
  const expandPath = compileWordText(redirect.target, source);
  return (sh) =>
    after(expandPath(sh), (path) =>
      attempt(
        () => {
          const { input } = openForReading(sh, path);
          return after(readAll(input, sh.budget), (content) => finish(sh, content, 0, input));
        },
        (error) => {
          if (!(error instanceof ShellError)) throw error;
          return after(sh.report(error), () => finish(sh, "", 1));
        },
      ),
    );
}

function finish(sh: ShellProcess, output: string, status: number, from?: TaintedStream): Maybe<string> {
  const taints = from && taintsOf(from);
  if (taints) trackerOf(sh).absorb(within(output, taints));
  sh.status = status;
  sh.substitutionStatus = status;
  if (!output.includes("\0")) return withoutFinalNewlines(output);
  return after(
    mapPieces(output, sh.budget, (piece) => piece.replaceAll("\0", "")),
    withoutFinalNewlines,
  );
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) === 10) end--;
  return text.slice(0, end);
}

/** Starts the script on a pipe, and gives a path to the other end, which is open while the command runs. */
export function compileProcessSubstitution(part: ProcessSubstitutionPart, source: ScriptText): Expander<string> {
  const body = compileNestedScript(part, source);
  const weRead = part.operator === "<";
  return (sh) => {
    const pipe = new Pipe();
    const job = startJob(sh, body, part.text, (child) =>
      weRead ? child.setDescriptor(1, { output: pipe }) : child.setDescriptor(0, { input: pipe }),
    );
    const ended = job.ended.then(() => (weRead ? pipe.closeWriter() : pipe.closeReader()));
    let descriptor = firstSubstitutionDescriptor;
    while (sh.descriptors[descriptor]) descriptor++;
    sh.setDescriptor(descriptor, weRead ? { input: pipe } : { output: pipe });
    const close = (): Promise<void> | undefined => {
      if (weRead) return void pipe.closeReader();
      pipe.closeWriter();
      // Unlike bash, wait: what `tee >(...)` wrote is then there for the next command.
      return ended;
    };
    sh.substitutions.push({ descriptor, close });
    return `/dev/fd/${descriptor}`;
  };
}
