import { escapeUnseen } from "../../bash/text/prose.js";
import type { PendingCall } from "./control.js";

/** What a person is asked. Every argument is shown whole, with nothing in it left invisible. */
export function approvalRequest({ tool, arguments: args }: PendingCall): string {
  return `Allow ${tool}?\n${escapeUnseen(JSON.stringify(args, undefined, 2))}`;
}
