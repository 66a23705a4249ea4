import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { abbreviate } from "./abbreviations.js";
import { dayNames, wallClock, type Zone } from "./calendar.js";
import { parsePosixZone } from "./posix-zone.js";

export const utc: Zone = () => ({ offset: 0, name: "UTC" });

/** `Intl` also takes these, but reads `BST` as Bangladesh and `AST` as Alaska. */
const ambiguousName = /^(?!CET|EET|MET|WET|EST|MST|HST|UCT|UTC|PRC|ROC|ROK)[a-z]{3}$|^[+-]/i;

const longestName = 1000;

/** Keyed by lower-case name, so it holds at most the few hundred zones that exist. */
const namedZones = new Map<string, Zone>();

/** The zone that a value of TZ stands for. Where GNU falls back to UTC in silence, this throws. */
export function findZone(timeZone: string | undefined): Zone {
  if (!timeZone || timeZone === "UTC") return utc;
  const name = timeZone
    .slice(0, longestName)
    .replace(/^:/, "")
    .replace(/^(Etc\/)?GMT$/, "GMT0");
  const zone = parsePosixZone(name) ?? namedZone(name);
  if (zone) return zone;
  throw new ShellError(`unknown time zone ${preview(timeZone)}`, {
    hint: "Set TZ to a name such as America/New_York, Asia/Tokyo or UTC.",
  });
}

/** When a zone's clocks read `wall`. A time that they skip moves forward; of two, this picks the one that glibc does. */
export function momentAt(zone: Zone, wall: number): number {
  const first = wall - zone(wall).offset;
  const second = wall - zone(first).offset;
  return second + zone(second).offset === wall ? second : Math.max(first, second);
}

/** Hours, minutes and seconds as two digits each. */
export function offsetParts(offset: number): string[] {
  const size = Math.abs(offset);
  return [size / 3600, (size / 60) % 60, size % 60].map((part) => String(Math.floor(part)).padStart(2, "0"));
}

function namedZone(name: string): Zone | undefined {
  const key = name.toLowerCase();
  if (namedZones.has(key) || ambiguousName.test(name)) return namedZones.get(key);
  try {
    namedZones.set(key, intlZone(name));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return namedZones.get(key);
}

function intlZone(timeZone: string): Zone {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    weekday: "long",
    hour: "numeric",
    minute: "numeric",
    second: "numeric",
    hourCycle: "h23",
    timeZoneName: "long",
  });
  return (seconds) => {
    const date = wallClock(seconds);
    const [, day = "", hour, minute, second, longName = ""] =
      /^(\w+)\D+(\d+):(\d+):(\d+)\s(.*)$/.exec(format.format(date)) ?? [];
    const days = ((dayNames.indexOf(day) - date.getUTCDay() + 8) % 7) - 1;
    const minutes = (days * 24 + Number(hour) - date.getUTCHours()) * 60 + Number(minute) - date.getUTCMinutes();
    const offset = minutes * 60 + Number(second) - date.getUTCSeconds();
    const numeric =
      (offset < 0 ? "-" : "+") +
      offsetParts(offset)
        .join("")
        .replace(/(?<=..)(00)+$/, "");
    return { offset, name: abbreviate(longName) ?? numeric };
  };
}
