import { clip, oneLine } from "../../bash/text/prose.js";
import { endedLine } from "../../bash/text/text.js";
import type { CommandSummary } from "../policy/control.js";

export function appCommandLine({ name, summary }: CommandSummary): string {
  return `${name}  ${clip(oneLine(summary), 140)}`.trimEnd();
}

export function appCommandHelp({ name, summary, help = "" }: CommandSummary): string {
  return `${name}: ${summary}\n${endedLine(help)}`;
}
