import { styleText } from "node:util";
import { escapeUnseen } from "../../../bash/text/prose.js";

/** Prompts, progress and costs go here, as in bash, so that `mcpsh > log` keeps the results alone. */
export const screen = process.stderr;

export const canRedraw = screen.isTTY && process.env.TERM !== "dumb";

/** One format at a time: given a list, Node 20 ignores `NO_COLOR` and pipes. */
export function styled(format: "bold" | "dim" | "green" | "yellow", text: string): string {
  return styleText(format, text, { stream: screen });
}

/** Text from a tool must not move the cursor, retitle the window or reorder a line, so such characters are spelt out. */
export function printable(text: string): string {
  return escapeUnseen(text.replaceAll("\r\n", "\n"));
}
