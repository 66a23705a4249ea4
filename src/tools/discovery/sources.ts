import type { Budget } from "../../bash/runtime/budget.js";
import { ShellError } from "../../bash/runtime/errors.js";
import { clip, oneLine } from "../../bash/text/prose.js";
import { quoteIfNeeded } from "../../bash/text/quote.js";
import { preview } from "../../bash/text/text.js";
import type { CallContext } from "../policy/call-context.js";
import type { Source } from "../protocol/source.js";

/** One slow server must not keep the others from being shown. */
const patienceMs = 5000;
const maxTroubles = 4;

export function waitForSources(context: CallContext, budget: Budget): Promise<void> {
  return waitAWhile(budget, (limited) => context.scope.listed(limited));
}

/** It takes at most half of the time that is left, and giving up is no failure. */
export async function waitAWhile(
  budget: Budget,
  wait: (limited: Budget) => unknown,
  maxMs = patienceMs,
): Promise<void> {
  const limited = budget.child(Math.min(maxMs, budget.remainingMs / 2));
  try {
    await wait(limited);
  } catch (error) {
    if (budget.stopped || error !== limited.stopped) throw error;
  } finally {
    limited.close();
  }
}

export const sourceWord = (source: Source): string => quoteIfNeeded(source.name);

/** A source by its name, or by that name as it stands in its commands. */
export function findSource({ scope }: CallContext, name: string): Source | undefined {
  const { sources } = scope.view();
  const plain = (text: string): string => text.toLowerCase().replace(/^mcp_|[^\p{L}\p{N}]/gu, "");
  return sources.find((source) => source.name === name) ?? sources.find((source) => plain(source.name) === plain(name));
}

export function requireSource(context: CallContext, name: string): Source {
  const source = findSource(context, name);
  if (source) return source;
  const names = clip(context.scope.view().sources.map(sourceWord).join(" "), 400) || "none";
  throw new ShellError(`no source ${preview(name)}`, { exitCode: 2, hint: `Sources: ${names}` });
}

/** Why a source's commands are missing, if they are. */
export function troubleWith({ status }: Source): string | undefined {
  if (status.state !== "failed") return status.state === "starting" ? "still starting" : undefined;
  return clip(oneLine(`unavailable: ${status.cause}${status.fix ? ` (${status.fix})` : ""}`), 400);
}

/** A line for each source whose commands are missing, for when something was not found. */
export function troubleLines({ scope }: CallContext): string[] {
  const troubled = scope.view().sources.filter(troubleWith);
  const lines = troubled
    .slice(0, maxTroubles)
    .map((source) => clip(`${sourceWord(source)}: ${troubleWith(source)}`, 200));
  return troubled.length > maxTroubles ? [...lines, "More sources are missing: help"] : lines;
}
