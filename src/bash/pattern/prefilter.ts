import { hasUnicodeClass } from "./sets.js";
import { choice, type Node, sequence, steps } from "./tree.js";

/** A longer prefilter rules out no more lines, and costs more at each position. */
const longestPrefilter = 16;

/**
 * A short pattern without repeats that every match contains, so that lines without it can be skipped. `length` is
 * that of its shortest branch, and `isInside` says that a match may begin before it.
 */
export function prefilterOf(tree: Node): { tree: Node; length: number; isInside: boolean } {
  let best = { tree, length: 0, isInside: false };
  let run: Node[] = [];
  let isInside = false;
  for (const step of steps(tree)) {
    if (step.type !== "set" || step.source.includes("[^") || hasUnicodeClass(step.source)) run = [];
    else if (run.length < longestPrefilter) run = [...run, step];
    if (run.length > best.length) best = { tree: sequence(run), length: run.length, isInside };
    if (step.type === "choice") {
      const prefilters = step.options.map(prefilterOf);
      const length = prefilters.reduce((shortest, prefilter) => Math.min(shortest, prefilter.length), longestPrefilter);
      isInside ||= prefilters.some((prefilter) => prefilter.isInside);
      if (length > best.length)
        best = { tree: choice(prefilters.map((prefilter) => prefilter.tree)), length, isInside };
    }
    isInside ||= run.length === 0;
  }
  return best;
}
