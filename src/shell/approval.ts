import type { PendingCall } from "../catalog/control.js";
import { escapeUnseen } from "../tools/prose.js";

/** What a person is asked. Every argument is shown whole, with nothing in it left invisible. */
export function approvalRequest({ tool, arguments: args }: PendingCall): string {
  return `Allow ${tool}?\n${escapeUnseen(JSON.stringify(args, undefined, 2))}`;
}
