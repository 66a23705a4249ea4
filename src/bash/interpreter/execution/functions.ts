import type { Function as FunctionNode } from "unbash";
import { whole } from "../../io/taint.js";
import { after, always, type Maybe } from "../../runtime/maybe.js";
import { hereDocuments, type ScriptText } from "../parse.js";
import type { ShellProcess, Step } from "../shell.js";
import { Positional } from "../variables/positional.js";
import { compiledSize } from "./run-text.js";
import { compileCommand } from "./script.js";
import { refusal } from "./status.js";
import { nested } from "./subshell.js";
import { runTrap } from "./traps.js";

export function compileFunction(node: FunctionNode, source: ScriptText): { body: Step; definition: string } {
  if (node.body.type === "CompoundList") throw source.syntaxError("expected a function body", node.body.pos);
  const body = compileCommand(node.body, source);
  const written = source.text.slice(node.pos, node.end);
  // In `f() { cat <<END; }` the text of the here-document comes after the function.
  const trailing = (written.includes("<<") ? [...hereDocuments(node)] : [])
    .filter((document) => document.body.pos >= node.end)
    .sort((left, right) => left.body.pos - right.body.pos)
    .map((document) => `\n${document.body.text}${document.delimiter?.value}`);
  return { body, definition: written + trailing.join("") };
}

export function compileFunctionDefinition(node: FunctionNode, source: ScriptText): Step {
  const name = node.name.value;
  const { body, definition } = compileFunction(node, source);
  if (/[$`'"\\]/.test(node.name.text)) return refusal(`${node.name.text} is not a function name`);
  return (sh) => {
    sh.variables.charge(compiledSize(definition.length) - compiledSize(sh.functions.get(name)?.definition.length ?? 0));
    sh.setFunction(name, { body, definition, exported: sh.functions.get(name)?.exported ?? sh.options.allexport });
    return 0;
  };
}

export function callFunction(sh: ShellProcess, name: string, body: Step, args: readonly string[]): Maybe<number> {
  const { loopDepth } = sh;
  const hiddenTraps = sh.traps.size > 0 ? hideTraps(sh) : [];
  sh.loopDepth = 0;
  sh.variables.pushScope(true);
  return always(
    () => runReturnable(sh, name, body, args),
    () => {
      sh.variables.popScope();
      sh.loopDepth = loopDepth;
      for (const [signal, action] of hiddenTraps) if (!sh.traps.has(signal)) sh.setTrap(signal, action);
    },
  );
}

/** A function inherits the ERR and RETURN traps only under `set -E` and `set -T`. */
function hideTraps(sh: ShellProcess): [string, string][] {
  const hidden = [...sh.traps].filter(
    ([signal]) => (signal === "ERR" && !sh.options.errtrace) || (signal === "RETURN" && !sh.options.functrace),
  );
  for (const [signal] of hidden) sh.setTrap(signal, undefined);
  return hidden;
}

/** Runs what `return` can leave: a function or a sourced file. Without `args`, the caller's stay in place. */
export function runReturnable(
  sh: ShellProcess,
  name: string,
  body: Step,
  args: readonly string[] | undefined,
): Maybe<number> {
  const { positional, call } = sh;
  const size = args?.reduce((total, arg) => total + arg.length, 0) ?? 0;
  sh.budget.hold(size);
  if (args) sh.positional = new Positional(args);
  const taints = sh.tracker?.positional ?? [];
  if (args && sh.tracker) sh.tracker.positional = [...sh.tracker.words, ...whole(sh.tracker.pending)];
  sh.call = { name, from: sh.place, caller: call };
  const returned = (status: number): Maybe<number> => {
    if (sh.flow?.kind === "return") sh.flow = undefined;
    return sh.flow ? status : runTrap(sh, "RETURN", status);
  };
  return always(
    () => after(nested(sh, body), returned),
    () => {
      if (args) sh.positional = positional;
      if (args && sh.tracker) sh.tracker.positional = taints;
      sh.call = call;
      sh.budget.hold(-size);
    },
  );
}
