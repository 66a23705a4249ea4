import { shellName } from "../identity.js";
import type { CallFrame, ShellProcess } from "../shell.js";
import { ShellArray } from "./shell-array.js";
import type { VariableValue } from "./variables.js";

const random = (limit: number): string => String(Math.floor(Math.random() * limit));

function subshellLevel(sh: ShellProcess): number {
  return sh.parent ? subshellLevel(sh.parent) + 1 : 0;
}

function pipeStatuses(sh: ShellProcess): ShellArray {
  sh.tracker?.handlePrevious();
  return ShellArray.of([sh.pipeStatus].flat().map(String));
}

/** The innermost comes first. */
function callStack(call: CallFrame | undefined): CallFrame[] {
  return call ? [call, ...callStack(call.caller)] : [];
}

/** Variables that the shell computes or that never change, and so are not stored with a session. */
export const dynamicVariables = new Map<string, (sh: ShellProcess) => VariableValue>([
  ["_", (sh) => sh.lastArgument],
  ["BASH_COMMAND", ({ place }) => place?.source.text.slice(place.pos, place.end)],
  [
    "BASH_LINENO",
    (sh) => ShellArray.of(callStack(sh.call).map(({ from }) => String(from?.source.lineAt(from.pos) ?? 0))),
  ],
  ["BASH_SOURCE", (sh) => ShellArray.of([sh.scriptName])],
  ["BASH_SUBSHELL", (sh) => String(subshellLevel(sh))],
  ["BASH_VERSINFO", () => ShellArray.of(["5", "2", "0", "1", "release", "mcpsh"])],
  ["BASH_VERSION", () => "5.2.0(1)-release"],
  ["BASHPID", (sh) => String(sh.pid)],
  ["EPOCHREALTIME", () => ((performance.timeOrigin + performance.now()) / 1000).toFixed(6)],
  ["EPOCHSECONDS", () => String(Math.floor(Date.now() / 1000))],
  ["FUNCNAME", (sh) => sh.call && ShellArray.of(callStack(sh.call).map(({ name }) => name))],
  ["HOSTNAME", () => shellName],
  ["OSTYPE", () => "linux-gnu"],
  ["PPID", () => "1"],
  ["SHELL", () => "/bin/bash"],
  ["UID", () => "1000"],
  ["EUID", () => "1000"],
  ["LINENO", (sh) => String(sh.line)],
  ["PIPESTATUS", pipeStatuses],
  ["RANDOM", () => random(2 ** 15)],
  ["SECONDS", (sh) => String(Math.floor((Date.now() - sh.startedAt) / 1000))],
  ["SRANDOM", () => random(2 ** 32)],
]);

/** Handles an assignment to a computed variable, which must not become a plain one. Gives whether it was such. */
export function assignDynamic(sh: ShellProcess, name: string, value: string): boolean {
  if (name === "SECONDS") sh.startedAt = Date.now() - (Number(value) || 0) * 1000;
  return name === "SECONDS" || name === "RANDOM" || name === "_";
}
