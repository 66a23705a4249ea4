import type { Command as CommandNode } from "unbash";
import { after, afterIn, always, each, type Maybe } from "../../runtime/maybe.js";
import { collectFields, compileField } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import {
  type Assigner,
  compileAssignment,
  compileDeclarationArgument,
  compileTemporaryAssignment,
  compileUnsetArgument,
} from "./assignments.js";
import { invoke } from "./invoke.js";
import { applyRedirections, closingSubstitutions, compileRedirections, withRedirections } from "./redirect.js";
import type { Redirector } from "./redirection-kinds.js";
import { trace } from "./trace.js";

const fail: Step = () => 1;
const substitutionStatus: Step = (sh) => sh.substitutionStatus;

function inOrder(assigners: Assigner[]): Assigner {
  const run = (sh: ShellProcess, assign: Assigner): Maybe<void> => {
    sh.tracker?.forgetValues();
    return assign(sh);
  };
  const [only] = assigners;
  return only && assigners.length === 1 ? (sh) => run(sh, only) : (sh) => each(assigners, (assign) => run(sh, assign));
}

export function compileSimpleCommand(node: CommandNode, source: ScriptText): Step {
  // unbash takes `name (` for the start of a function, and drops the bracket in silence if it is not.
  if (node.name && /^[ \t]*\(/.test(source.text.slice(node.name.end, node.name.end + 80))) {
    throw source.syntaxError("unexpected token '('", node.name.end);
  }
  const words = node.name ? [node.name, ...node.args] : node.args;
  const isUnset = words.find(({ text }) => text !== "command")?.text === "unset";
  const compileWord = isUnset ? compileUnsetArgument : compileField;
  const expandWords = collectFields(
    words.map((word) => (word.type === "Word" ? compileWord(word, source) : compileDeclarationArgument(word, source))),
  );
  const redirect = compileRedirections(node.redirects, source);
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const temporary = node.name ? assignments.map((assignment) => compileTemporaryAssignment(assignment, source)) : [];
  // A command's assignments last only if its name expands to nothing. They are compiled on demand, since compiling both
  // forms would double the work at each level of `$(...)`.
  const compilePermanent = (): Assigner =>
    inOrder(assignments.map((assignment) => compileAssignment(assignment, source)));
  let permanent = node.name ? undefined : compilePermanent();

  const afterAssigning: Step = (sh) => withRedirections(sh, redirect, substitutionStatus, fail);
  const assignOnly: Step = (sh) => {
    permanent ??= compilePermanent();
    return afterIn(sh, permanent(sh), afterAssigning);
  };

  const runCommand = (sh: ShellProcess, argv: string[]): Maybe<number> => {
    if (!redirect) return invoke(sh, argv);
    if (argv.length === 1 && argv[0] === "exec") return redirectPermanently(sh);
    return withRedirections(sh, redirect, () => invoke(sh, argv), fail);
  };

  const redirectPermanently = (sh: ShellProcess): Maybe<number> => {
    const open = sh.substitutions.length;
    return after(applyRedirections(sh, redirect as Redirector), (worked) => {
      sh.keptSubstitutions.push(...sh.substitutions.splice(open));
      return worked ? 0 : 1;
    });
  };

  const runWithAssignments = (sh: ShellProcess, argv: string[]): Maybe<number> => {
    if (temporary.length === 0) return runCommand(sh, argv);
    sh.variables.pushScope(false);
    const assigned = (): Maybe<void> => each(temporary, (assign) => assign(sh));
    return always(
      () => after(assigned(), () => runCommand(sh, argv)),
      () => sh.variables.popScope(),
    );
  };

  const run = (sh: ShellProcess, argv: string[]): Maybe<number> => {
    if (argv.length === 0) return assignOnly(sh);
    sh.lastArgument = argv.at(-1) as string;
    if (!sh.options.xtrace) return runWithAssignments(sh, argv);
    return after(trace(sh, "", argv), () => runWithAssignments(sh, argv));
  };

  const isPrinting = node.name?.text === "echo" || node.name?.text === "printf";
  const step: Step = (sh) => {
    sh.substitutionStatus = 0;
    if (isPrinting) sh.tracker?.forgetPrevious();
    return words.length === 0 ? assignOnly(sh) : afterIn(sh, expandWords(sh), run);
  };
  return /[<>]\(/.test(source.text.slice(node.pos, node.end)) ? closingSubstitutions(step) : step;
}
