import { ShellError } from "../../runtime/errors.js";
import {
  compoundFormats,
  dayNames,
  type Instant,
  instantOf,
  isInRange,
  type LocalTime,
  midnight,
  monthNames,
  secondsPerDay,
  wallClock,
  type Zone,
} from "./calendar.js";
import { findZone, offsetParts } from "./zone.js";

/** Together these keep one call short and its result small. */
const maxFormatLength = 65_536;
const maxWidth = 1024;

interface Moment extends Instant, LocalTime {
  wall: Date;
}

interface Style {
  /** The last of the flags `-`, `_`, `0` and `+`. */
  padding: string | undefined;
  width: number | undefined;
}

const conversion = /%([-_0^#+]*)([1-9]\d*)?[EO]?(:{1,3}(?=z))?([A-Za-z%])/g;

const compounds: Record<string, string> = { ...compoundFormats, F: "%+4Y-%m-%d" };

const numbers: Record<string, [read: (wall: Date) => number, width: number, padding?: string]> = {
  C: [(wall) => Math.trunc(wall.getUTCFullYear() / 100), 2],
  d: [(wall) => wall.getUTCDate(), 2],
  e: [(wall) => wall.getUTCDate(), 2, "_"],
  g: [(wall) => Math.abs(thursdayOf(wall).getUTCFullYear()) % 100, 2],
  G: [(wall) => thursdayOf(wall).getUTCFullYear(), 4],
  H: [(wall) => wall.getUTCHours(), 2],
  I: [(wall) => wall.getUTCHours() % 12 || 12, 2],
  j: [(wall) => daysIntoYear(wall) + 1, 3],
  k: [(wall) => wall.getUTCHours(), 2, "_"],
  l: [(wall) => wall.getUTCHours() % 12 || 12, 2, "_"],
  m: [(wall) => wall.getUTCMonth() + 1, 2],
  M: [(wall) => wall.getUTCMinutes(), 2],
  q: [(wall) => Math.floor(wall.getUTCMonth() / 3) + 1, 1],
  S: [(wall) => wall.getUTCSeconds(), 2],
  u: [(wall) => wall.getUTCDay() || 7, 1],
  U: [(wall) => Math.floor((daysIntoYear(wall) + 7 - wall.getUTCDay()) / 7), 2],
  V: [(wall) => Math.floor(daysIntoYear(thursdayOf(wall)) / 7) + 1, 2],
  w: [(wall) => wall.getUTCDay(), 1],
  W: [(wall) => Math.floor((daysIntoYear(wall) + 8 - (wall.getUTCDay() || 7)) / 7), 2],
  y: [(wall) => Math.abs(wall.getUTCFullYear()) % 100, 2],
  Y: [(wall) => wall.getUTCFullYear(), 4],
};

const dayName = ({ wall }: Moment): string => dayNames[wall.getUTCDay()] as string;
const monthName = ({ wall }: Moment): string => monthNames[wall.getUTCMonth()] as string;

const words: Record<string, (moment: Moment) => string> = {
  a: (moment) => dayName(moment).slice(0, 3),
  A: dayName,
  b: (moment) => monthName(moment).slice(0, 3),
  B: monthName,
  h: (moment) => monthName(moment).slice(0, 3),
  n: () => "\n",
  p: ({ wall }) => (wall.getUTCHours() < 12 ? "AM" : "PM"),
  P: ({ wall }) => (wall.getUTCHours() < 12 ? "am" : "pm"),
  t: () => "\t",
  Z: ({ name }) => name,
  "%": () => "%",
};

/** GNU's strftime in the C locale. `timeZone` is the shell's TZ; without one the time is UTC. */
export function strftime(format: string, epochMs: number, timeZone: string | undefined): string {
  return formatInstant(format, instantOf(epochMs), findZone(timeZone));
}

export function formatInstant(format: string, { seconds, nanoseconds }: Instant, zone: Zone): string {
  if (!isInRange(seconds)) throw new ShellError(`time ${seconds} is out of range`);
  if (format.length > maxFormatLength) throw new ShellError(`the time format is over ${maxFormatLength} characters`);
  const { offset, name } = zone(seconds);
  return expand(format, { seconds, nanoseconds, offset, name, wall: wallClock(seconds + offset) });
}

function expand(format: string, moment: Moment): string {
  return format.replace(conversion, (whole, flags: string, digits = "", colons = "", letter = "") => {
    if (Number(digits) > maxWidth) throw new ShellError(`a width in the time format is over ${maxWidth}`);
    const style = { padding: flags.replace(/[#^]/g, "").at(-1), width: digits ? Number(digits) : undefined };
    const number = numbers[letter];
    if (number) return formatNumber(number[0](moment.wall), style, number[1], number[2]);
    if (letter === "s") return formatNumber(moment.seconds, style, 1);
    if (letter === "N") return formatFraction(moment.nanoseconds, style);
    if (letter === "z") return formatOffset(moment.offset, colons.length, style);
    const compound = compounds[letter];
    const text = compound ? expand(compound, moment) : words[letter]?.(moment);
    if (text === undefined) return whole;
    return padText(
      changeCase(text, letter, flags),
      letter === "F" ? { ...style, padding: style.padding || "0" } : style,
    );
  });
}

function changeCase(text: string, letter: string, flags: string): string {
  if (letter === "P" || flags === "") return text;
  if (flags.includes("#") && "pZ".includes(letter)) return text.toLowerCase();
  return flags.includes("^") || (flags.includes("#") && "aAbBh".includes(letter)) ? text.toUpperCase() : text;
}

function padText(text: string, { padding, width = 0 }: Style): string {
  return padding === "-" ? text : text.padStart(width, padding === "0" || padding === "+" ? "0" : " ");
}

function padSigned(sign: string, digits: string, padding: string, width: number): string {
  if (padding === "-") return sign + digits;
  return padding === "_" ? (sign + digits).padStart(width) : sign + digits.padStart(width - sign.length, "0");
}

function formatNumber(value: number, { padding, width }: Style, usualWidth: number, usualPadding = "0"): string {
  const digits = String(Math.abs(value));
  const isLongYear = padding === "+" && usualWidth === 4 && Math.max(digits.length, width ?? 0) > 4;
  return padSigned(value < 0 ? "-" : isLongYear ? "+" : "", digits, padding || usualPadding, width ?? usualWidth);
}

function formatFraction(nanoseconds: number, { padding, width }: Style): string {
  const digits = String(nanoseconds).padStart(9, "0").slice(0, width);
  if (padding === "-" && width === undefined) return digits;
  const fill = padding === "-" ? "" : padding === "_" ? " " : "0";
  return (digits.replace(/0+$/, "") || "0").padEnd(width ?? 9, fill);
}

function formatOffset(offset: number, colons: number, { padding, width }: Style): string {
  const all = offsetParts(offset).join(":");
  const short = all.slice(0, -3);
  const text = [short.replace(":", ""), short, all, all.replace(/(:00)+$/, "")][colons] as string;
  return padSigned(offset < 0 ? "-" : "+", text.replace(/^0+(?=\d)/, ""), padding || "0", width ?? text.length + 1);
}

function daysIntoYear(wall: Date): number {
  return Math.floor((wall.getTime() / 1000 - midnight(wall.getUTCFullYear(), 1, 1)) / secondsPerDay);
}

/** An ISO week belongs to the year of its Thursday. */
function thursdayOf(wall: Date): Date {
  return wallClock(wall.getTime() / 1000 + (4 - (wall.getUTCDay() || 7)) * secondsPerDay);
}
