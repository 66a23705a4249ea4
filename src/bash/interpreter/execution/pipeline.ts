import type { Pipeline } from "unbash";
import { Pipe } from "../../io/pipe.js";
import { after, always, attempt, type Maybe, mapEach } from "../../runtime/maybe.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { noteTest } from "../taint/tracker.js";
import { concurrently, jobsEnded } from "./jobs.js";
import { compileCommand } from "./script.js";
import { asCondition, checked, succeed } from "./status.js";
import { runChild } from "./subshell.js";
import { timing } from "./timing.js";

interface Stage {
  readonly step: Step;
  /** Followed by `|&`. */
  readonly pipesErrors: boolean;
}

export function compilePipeline(node: Pipeline, source: ScriptText): Step {
  const stages = node.commands.map((command, index) => ({
    step: compileCommand(command, source),
    pipesErrors: node.operators[index] === "|&",
  }));
  const body: Step = stages.length > 1 ? (sh) => runStages(sh, stages) : (stages[0]?.step ?? succeed);
  const step = checked(body, source.place(node), stages.length > 1);
  const isNegated = node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  const time = node.prefixes.find((prefix) => prefix.type === "Time");
  const timed = time ? timing(step, time.posix !== undefined) : step;
  return isNegated ? negated(timed) : timed;
}

function negated(step: Step): Step {
  const test = asCondition(step);
  return (sh) => after(test(sh), (status) => (sh.flow ? status : Number(noteTest(sh, status) === 0)));
}

/** All stages run at once. The pipeline ends when all have ended, even if one throws. */
function runStages(sh: ShellProcess, stages: readonly Stage[]): Maybe<number> {
  const pipes = stages.slice(1).map(() => new Pipe());
  const failures: unknown[] = [];
  const running = stages.map((stage, index) => {
    const [input, output] = [pipes[index - 1], pipes[index]];
    const run = (): Maybe<number> =>
      input && !output && sh.options.lastpipe ? runInPlace(sh, stage, input) : runStage(sh, stage, input, output);
    return attempt(
      () =>
        always(
          () => concurrently(sh, run),
          () => {
            input?.closeReader();
            output?.closeWriter();
          },
        ),
      (error) => failures.push(error),
    );
  });
  return after(
    mapEach(running, (status) => status),
    (statuses) => {
      if (failures.length > 0) throw failures[0];
      sh.pipeStatus = statuses;
      return (sh.options.pipefail ? statuses.findLast((status) => status !== 0) : statuses.at(-1)) ?? 0;
    },
  );
}

function runStage(sh: ShellProcess, { step, pipesErrors }: Stage, input?: Pipe, output?: Pipe): Maybe<number> {
  const child = sh.fork();
  if (input) child.setDescriptor(0, { input });
  if (output) child.setDescriptor(1, { output });
  if (pipesErrors) child.setDescriptor(2, { output });
  return after(runChild(child, step), (status) => {
    if (output && !sh.options.pipefail) for (const failure of child.tracker?.causes ?? []) failure.isMasked = true;
    return after(jobsEnded(child), () => status);
  });
}

function runInPlace(sh: ShellProcess, { step }: Stage, input: Pipe): Maybe<number> {
  const [stdin] = sh.descriptors;
  sh.setDescriptor(0, { input });
  return always(
    () => step(sh),
    () => sh.setDescriptor(0, stdin),
  );
}
