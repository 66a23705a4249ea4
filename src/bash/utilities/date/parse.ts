import type { Context } from "../../command/context.js";
import { ShellError } from "../../runtime/errors.js";
import { quoted } from "../shared/operands.js";
import {
  epochMsOf,
  type Instant,
  instantOf,
  isInRange,
  midnight,
  secondsPerDay,
  wallClock,
  type Zone,
} from "./calendar.js";
import { type Items, NotADate, nanosecondsOf, readItems } from "./items.js";
import { findZone, momentAt } from "./zone.js";

const longestDate = 1024;
const nanosecondsPerSecond = 1e9;

/** Reads a date as `date -d` does, or throws `invalid date`. */
export function parseDate(text: string, now: Instant, shellZone: Zone): Instant {
  try {
    check(text.length <= longestDate);
    const [prefix = "", zoneName] = /^\s*TZ="([^"]*)"/.exec(text) ?? [];
    const zone = zoneName === undefined ? shellZone : findZone(zoneName);
    const rest = text.slice(prefix.length).trim();
    const localOffset = (name: string): number | undefined =>
      [0, 90, 180, 270]
        .map((days) => zone(now.seconds + days * secondsPerDay))
        .find((local) => local.name.toLowerCase() === name)?.offset;
    return rest.startsWith("@") ? readEpoch(rest) : resolve(readItems(rest, localOffset), now, zone);
  } catch (error) {
    if (!(error instanceof NotADate)) throw error;
    throw new ShellError(`invalid date ${quoted(text)}`, {
      hint: "Use a form such as '2024-03-15 14:30', @1710513000, '3 days ago' or '2024-03-15 +1 month'.",
    });
  }
}

/** `parseDate` in the shell's zone, and in the milliseconds that files keep. */
export function readTime(io: Context, text: string, nowMs: number): number {
  return epochMsOf(parseDate(text, instantOf(nowMs), findZone(io.process.getEnv("TZ"))));
}

function check(isValid: boolean): void {
  if (!isValid) throw new NotADate();
}

function readEpoch(text: string): Instant {
  const [, sign, whole, fraction = ""] = /^@\s*([+-]?)(\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
  const factor = sign === "-" ? -1 : 1;
  return normalize(factor * Number(whole), factor * nanosecondsOf(fraction));
}

function normalize(seconds: number, nanoseconds: number): Instant {
  const carry = Math.floor(nanoseconds / nanosecondsPerSecond);
  check(isInRange(seconds + carry));
  return { seconds: seconds + carry, nanoseconds: nanoseconds - carry * nanosecondsPerSecond };
}

/** Days and months move the wall clock; hours and less are added to the moment that results. */
function resolve(items: Items, now: Instant, zone: Zone): Instant {
  const { date, time, weekday, relative } = items;
  const { offset } = zone(now.seconds);
  const today = wallClock(now.seconds + offset);
  const isFromNow = relative !== undefined && !date && !time && !weekday;
  const clock = isFromNow ? today.getTime() / 1000 - startOfDay(today, {}) : (time?.seconds ?? 0);
  const fixedOffset = items.zone?.offset ?? (isFromNow ? offset : undefined);
  const momentOn = (day: number): number => {
    check(isInRange(day));
    return fixedOffset === undefined ? momentAt(zone, day + clock) : day + clock - fixedOffset;
  };

  let day = startOfDay(today, items);
  const start = momentOn(day);
  if (fixedOffset === undefined) check(start + zone(start).offset === day + clock);
  if (items.zone?.localName) check(zone(start).name.toLowerCase() === items.zone.localName);
  if (weekday && !date) day += daysUntil(weekday, today.getUTCDay()) * secondsPerDay;
  const { months = 0, days = 0, seconds = 0, nanoseconds = 0 } = relative ?? {};
  const base = wallClock(day);
  const moment = momentOn(midnight(base.getUTCFullYear(), base.getUTCMonth() + 1 + months, base.getUTCDate() + days));
  return normalize(moment + seconds, (isFromNow ? now.nanoseconds : (time?.nanoseconds ?? 0)) + nanoseconds);
}

function startOfDay(today: Date, { year = today.getUTCFullYear(), date }: Items): number {
  const { month, day } = date ?? { month: today.getUTCMonth() + 1, day: today.getUTCDate() };
  const start = midnight(year, month, day);
  check(wallClock(start).getUTCMonth() + 1 === month && wallClock(start).getUTCDate() === day);
  return start;
}

/** A bare weekday may be today; `next` and `last` never are. */
function daysUntil({ ordinal, day }: NonNullable<Items["weekday"]>, today: number): number {
  return ((day - today + 7) % 7) + 7 * (ordinal > 0 && day !== today ? ordinal - 1 : ordinal);
}
