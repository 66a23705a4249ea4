import type { AndOr, CommandNode, ParsedScript, PipelineNode, Statement } from "unbash";
import { ScriptText } from "../parse.js";
import type { Step } from "../shell.js";
import { compileArithmeticCommand, compileCase, compileIf } from "./branches.js";
import { compileConditional } from "./conditional.js";
import { compileFunctionDefinition } from "./functions.js";
import { compileBackground } from "./jobs.js";
import { compileArithmeticFor, compileFor, compileWhile } from "./loops.js";
import { compilePipeline } from "./pipeline.js";
import { compileRedirected } from "./redirect.js";
import { compileSimpleCommand } from "./simple-command.js";
import { asCondition, checked, sequence } from "./status.js";
import { runChild } from "./subshell.js";

export function compileNestedScript(
  { script, pos }: { script: ParsedScript | undefined; pos: number },
  outer: ScriptText,
): Step {
  if (!script) throw outer.syntaxError("substitutions are nested too deeply", pos);
  const source = script.source === undefined ? outer : new ScriptText(script.source);
  source.rejectErrors(script);
  const body = compileList(script, source);
  source.rejectErrors(script);
  return body;
}

export function compileList({ commands }: { commands: readonly Statement[] }, source: ScriptText): Step {
  return sequence(
    commands.map(({ command, background }) => {
      if (!background) return compileForeground(command, source);
      // `( ... ) &` is one process, so that `kill $!` reaches its traps.
      const step = command.type === "Subshell" ? compileList(command.body, source) : compileForeground(command, source);
      return compileBackground(step, source.text.slice(command.pos, command.end));
    }),
  );
}

function compileForeground(command: PipelineNode | AndOr, source: ScriptText): Step {
  return command.type === "AndOr" ? compileAndOr(command, source) : compileChecked(command, source);
}

function compileAndOr({ commands, operators }: AndOr, source: ScriptText): Step {
  const steps = commands.map((node, index): Step => {
    const step = compileChecked(node, source);
    const run = index < commands.length - 1 ? asCondition(step) : step;
    if (index === 0) return run;
    const text = source.text.slice(node.pos, Math.min(node.end, node.pos + 1000));
    if (operators[index - 1] === "&&") {
      const endsRetries = /\b(break|return|exit)\b/.test(text);
      return (sh) => {
        if (endsRetries) sh.tracker?.noteAttempt(node, sh.status);
        return sh.status === 0 ? run(sh) : sh.status;
      };
    }
    const isOrTrue = text === "true" || text === ":";
    return (sh) => {
      if (sh.status === 0) return 0;
      sh.tracker?.handle(isOrTrue);
      return run(sh);
    };
  });
  return sequence(steps);
}

const leaves = new Set(["Command", "Subshell", "TestCommand", "ArithmeticCommand"]);

/** `set -e` judges a compound command by the commands inside it, not by its own status. */
function compileChecked(node: PipelineNode, source: ScriptText): Step {
  if (node.type === "Pipeline") return compilePipeline(node, source);
  const step = compileCommand(node, source);
  const isLeaf = leaves.has(node.type === "Redirected" ? node.command.type : node.type);
  return isLeaf ? checked(step, source.place(node)) : step;
}

export function compileCommand(node: CommandNode, source: ScriptText): Step {
  switch (node.type) {
    case "Command":
      return compileSimpleCommand(node, source);
    case "Redirected":
      return compileRedirected(
        compileCommand(node.command, source),
        node.redirects,
        source,
        !leaves.has(node.command.type),
      );
    case "BraceGroup":
      return compileList(node.body, source);
    case "Subshell": {
      const body = compileList(node.body, source);
      return (sh) => runChild(sh.fork(), body);
    }
    case "If":
      return compileIf(node, source);
    case "Case":
      return compileCase(node, source);
    case "While":
      return compileWhile(node, source);
    case "For":
      return compileFor(node, source);
    case "ArithmeticFor":
      return compileArithmeticFor(node, source);
    case "ArithmeticCommand":
      return compileArithmeticCommand(node);
    case "TestCommand":
      return compileConditional(node.expression, source);
    case "Function":
      return compileFunctionDefinition(node, source);
    case "Select":
      throw source.syntaxError("select is not supported; use for", node.pos);
    case "Coproc":
      throw source.syntaxError("coproc is not supported; use a pipe or &", node.pos);
  }
}
