import {
  compoundFormats,
  dayNames,
  isInRange,
  midnight,
  monthNames,
  secondsPerDay,
  wallClock,
  type Zone,
} from "../date/calendar.js";

/** As in a `struct tm`, but with the whole year. */
export interface TimeFields {
  second: number;
  minute: number;
  hour: number;
  day: number;
  month: number;
  year: number;
  weekday: number;
  dayOfYear: number;
}

type Found = Partial<
  TimeFields & Record<"hour12" | "afternoon" | "century" | "shortYear" | "epoch" | "unused", number>
>;

/** `first` is taken off a field that counts from 0. */
const numbers: Record<string, [field: keyof Found, min: number, max: number, first?: number]> = {
  C: ["century", 0, 99],
  d: ["day", 1, 31],
  e: ["day", 1, 31],
  g: ["unused", 0, 99],
  G: ["unused", 0, 9999],
  H: ["hour", 0, 23],
  I: ["hour12", 1, 12],
  j: ["dayOfYear", 1, 366, 1],
  k: ["hour", 0, 23],
  l: ["hour12", 1, 12],
  m: ["month", 1, 12, 1],
  M: ["minute", 0, 59],
  s: ["epoch", 0, 9_999_999_999_999],
  S: ["second", 0, 61],
  u: ["weekday", 1, 7],
  V: ["unused", 0, 53],
  w: ["weekday", 0, 6],
  y: ["shortYear", 0, 99],
  Y: ["year", 0, 9999],
};

const names: Record<string, [field: keyof Found, names: readonly string[]]> = {
  a: ["weekday", dayNames],
  A: ["weekday", dayNames],
  b: ["month", monthNames],
  B: ["month", monthNames],
  h: ["month", monthNames],
  p: ["afternoon", ["AM", "PM"]],
};

/** glibc reads a zone, and jq then makes no use of it. */
const skipped: Record<string, RegExp> = {
  n: /\s*/y,
  t: /\s*/y,
  z: /\s*(Z|[+-]\d\d(:?[0-5]\d)?)/y,
  Z: /\s*\S*/y,
  "%": /%/y,
};

/** What jq puts in these fields to see whether they were set. */
const unset = { weekday: 8, dayOfYear: 367 };

/** Reads a time as glibc's `strptime` does. `end` is where it stopped. */
export function parseTime(text: string, format: string, zone: Zone): { fields: TimeFields; end: number } | undefined {
  const found: Found = {};
  let end: number | undefined = 0;
  const simple = format.replace(
    /%[-_0^#]*\d*[EO]?(.)/gs,
    (_, letter: string) => compoundFormats[letter] ?? `%${letter}`,
  );
  for (const [part, letter] of simple.matchAll(/%(.?)|./gs)) {
    if (letter !== undefined) end = convert(letter, text, end, found);
    else if (/\s/.test(part)) end = convert("n", text, end, found);
    else end = text[end] === part ? end + 1 : undefined;
    if (end === undefined) return undefined;
  }
  if (found.epoch === undefined) return { fields: complete(found), end };
  return isInRange(found.epoch) ? { fields: fieldsAt(found.epoch + zone(found.epoch).offset), end } : undefined;
}

function convert(letter: string, text: string, start: number, found: Found): number | undefined {
  const number = numbers[letter];
  if (number) {
    const [field, min, max, first = 0] = number;
    let at = convert("n", text, start, found) as number;
    const limit = at + String(max).length;
    let value = Number.NaN;
    for (; at < limit && /\d/.test(text.charAt(at)) && !(value * 10 > max); at++) {
      value = (value || 0) * 10 + Number(text[at]);
    }
    found[field] = value - first;
    return value >= min && value <= max ? at : undefined;
  }
  const [field = "unused", choices = []] = names[letter] ?? [];
  for (const [index, name] of choices.entries()) {
    for (const spelling of [name, name.slice(0, 3)]) {
      if (text.slice(start, start + spelling.length).toLowerCase() !== spelling.toLowerCase()) continue;
      found[field] = index;
      return start + spelling.length;
    }
  }
  const pattern = skipped[letter];
  if (!pattern) return undefined;
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function complete(found: Found): TimeFields {
  const { second = 0, minute = 0, hour12, afternoon = 0, century, shortYear } = found;
  const hour = hour12 === undefined ? (found.hour ?? 0) : (hour12 % 12) + 12 * afternoon;
  let { year = 1900, month = 0, day = 0 } = found;
  if (century !== undefined) year = century * 100 + (shortYear ?? 0);
  else if (shortYear !== undefined) year = shortYear + (shortYear < 69 ? 2000 : 1900);
  const hasDate = (found.year ?? found.month ?? found.day ?? century ?? shortYear) !== undefined;
  if (hasDate && found.dayOfYear !== undefined && found.day === undefined) {
    ({ month, day } = fieldsAt(midnight(year, 1, found.dayOfYear + 1)));
  }
  const start = midnight(year, month + 1, day);
  const derived = { weekday: wallClock(start).getUTCDay(), dayOfYear: (start - midnight(year, 1, 1)) / secondsPerDay };
  const fallback = hasDate ? derived : unset;
  const weekday = found.weekday === undefined ? fallback.weekday : found.weekday % 7;
  return { second, minute, hour, day, month, year, weekday, dayOfYear: found.dayOfYear ?? fallback.dayOfYear };
}

/** The fields of a wall clock, given as if it were a UTC time. */
export function fieldsAt(wall: number): TimeFields {
  const date = wallClock(wall);
  const year = date.getUTCFullYear();
  return {
    second: date.getUTCSeconds(),
    minute: date.getUTCMinutes(),
    hour: date.getUTCHours(),
    day: date.getUTCDate(),
    month: date.getUTCMonth(),
    year,
    weekday: date.getUTCDay(),
    dayOfYear: Math.floor((wall - midnight(year, 1, 1)) / secondsPerDay),
  };
}
