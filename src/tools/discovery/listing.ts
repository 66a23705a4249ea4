import type { Context } from "../../bash/command/context.js";
import type { OptionSpec } from "../../bash/command/options.js";
import { UsageError } from "../../bash/runtime/errors.js";
import { clip } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";

export const fromOption = { value: "N", help: "start a long listing at its Nth entry" } as const satisfies OptionSpec;

/** With more room than this, a listing is printed whole, in steps. */
export const maxFittedChars = 200_000;

export interface Listing<Entry> {
  /** Whole lines that come before the first entry. */
  head?: string;
  entries: readonly Entry[];
  lineOf(entry: Entry): string;
  /** Whole lines that come last. */
  foot?: string;
  /** How to see what did not fit, given the number of the next entry. */
  rest(next: number): string;
}

export function positiveInteger(flag: string, text: string | undefined, absent: number): number {
  if (text === undefined) return absent;
  if (!/^[1-9]\d*$/.test(text)) throw new UsageError(`${flag}: ${preview(text)} is not a number from 1 up`);
  return Number(text);
}

/** The room for output: the cap where the model reads it directly, and no limit in a pipe or file. */
export function roomFor(io: Context, maxChars: number): number {
  return io.stdout.capped ? maxChars : Number.POSITIVE_INFINITY;
}

/** The `rest` of a listing that `command --from N` continues. */
export function continuedBy(command: string): (next: number) => string {
  return (next) => `${command} --from ${next}, or pipe it to grep`;
}

/** Prints the entries that fit in `room`, and then how to see the others. */
export async function printListing<Entry>(listing: Listing<Entry>, io: Context, room: number, from = 1): Promise<void> {
  const { head = "", entries, foot = "" } = listing;
  if (from > Math.max(1, entries.length)) throw new UsageError(`--from: there are only ${entries.length} entries`);
  if (room < maxFittedChars) return io.print(fitted(listing, room, from));
  if (from === 1) await io.print(head);
  for (const entry of entries.slice(from - 1)) await io.print(`${listing.lineOf(entry)}\n`);
  await io.print(foot);
}

/** The text of the entries that fit in `room`. */
export function fitted<Entry>(listing: Listing<Entry>, room: number, from = 1): string {
  const { head = "", entries, foot = "" } = listing;
  const notice = (next: number): string => `…${entries.length - next + 1} more: ${listing.rest(next)}\n`;
  const reserve = foot.length + notice(entries.length).length + String(entries.length).length;
  let text = from === 1 ? head : "";
  let shortened: string | undefined;
  for (let at = from - 1; at < entries.length; at++) {
    const line = `${clip(listing.lineOf(entries[at] as Entry), room / 2)}\n`;
    if (text.length + line.length + reserve > room) shortened ??= text + notice(at + 1);
    text += line;
    if (shortened !== undefined && text.length + foot.length > room) return shortened + foot;
  }
  return text + foot;
}
