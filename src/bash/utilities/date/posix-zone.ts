import { midnight, secondsPerDay, wallClock, type Zone } from "./calendar.js";

const name = "([A-Za-z]{3,}|<[\\w+-]{3,}>)";
const clock = "([+-]?\\d{1,3}(?::\\d\\d?){0,2})";
const rule = `,(M\\d\\d?\\.[1-5]\\.[0-6]|J?\\d{1,3})(?:/${clock})?`;
const posixZone = new RegExp(`^${name}${clock}(?:${name}${clock}?(?:${rule}${rule})?)?$`);

/** Reads `UTC+3`, `<+04>-4` or `CET-1CEST,M3.5.0,M10.5.0/3`. Offsets count westwards, and the default rules are the US's. */
export function parsePosixZone(text: string): Zone | undefined {
  const [, standardName, west, summerName, summerWest, ...rules] = posixZone.exec(text) ?? [];
  if (!standardName || !west) return undefined;
  const standard = { offset: 0 - clockSeconds(west), name: standardName.replace(/[<>]/g, "") };
  if (!summerName) return () => standard;
  const summer = {
    offset: summerWest ? 0 - clockSeconds(summerWest) : standard.offset + 3600,
    name: summerName.replace(/[<>]/g, ""),
  };
  const [startDay = "M3.2.0", startTime = "2", endDay = "M11.1.0", endTime = "2"] = rules;
  return (seconds) => {
    const year = wallClock(seconds).getUTCFullYear();
    const start = ruleDay(startDay, year) + clockSeconds(startTime) - standard.offset;
    const end = ruleDay(endDay, year) + clockSeconds(endTime) - summer.offset;
    const isSummer = start < end ? seconds >= start && seconds < end : seconds >= start || seconds < end;
    return isSummer ? summer : standard;
  };
}

function clockSeconds(text: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = text.split(":").map((part) => Math.abs(Number(part)));
  return (text.startsWith("-") ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
}

function ruleDay(text: string, year: number): number {
  if (text.startsWith("J")) {
    // These days never count 29 February.
    const day = Number(text.slice(1));
    return day < 60 ? midnight(year, 1, day) : midnight(year, 3, day - 59);
  }
  if (!text.startsWith("M")) return midnight(year, 1, Number(text) + 1);
  const [month = 1, week = 1, weekday = 0] = text.slice(1).split(".").map(Number);
  const first = midnight(year, month, 1);
  const day = first + (((weekday - wallClock(first).getUTCDay() + 7) % 7) + 7 * (week - 1)) * secondsPerDay;
  return day < midnight(year, month + 1, 1) ? day : day - 7 * secondsPerDay;
}
