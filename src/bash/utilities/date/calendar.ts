export const secondsPerDay = 86_400;

/** The conversions of `strftime` and `strptime` that stand for several others. */
export const compoundFormats: Record<string, string> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  F: "%Y-%m-%d",
  r: "%I:%M:%S %p",
  R: "%H:%M",
  T: "%H:%M:%S",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
};

export const monthNames: readonly string[] =
  "January February March April May June July August September October November December".split(" ");
export const dayNames: readonly string[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** Seconds and nanoseconds are kept apart because a double cannot hold both. */
export interface Instant {
  seconds: number;
  nanoseconds: number;
}

export function instantOf(epochMs: number): Instant {
  const seconds = Math.floor(epochMs / 1000);
  return { seconds, nanoseconds: Math.min(999_999, Math.round((epochMs - seconds * 1000) * 1000)) * 1000 };
}

export function epochMsOf({ seconds, nanoseconds }: Instant): number {
  return seconds * 1000 + nanoseconds / 1e6;
}

/** The UTC midnight of a day, in seconds. Months count from 1, and a month or day past the end overflows. */
export function midnight(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month - 1, day) / 1000;
}

/** A date whose UTC fields read as the given wall clock. */
export function wallClock(seconds: number): Date {
  return new Date(seconds * 1000);
}

/** Whether `Date` can hold the time, with room for any zone's offset. */
export function isInRange(seconds: number): boolean {
  return Math.abs(seconds) < 8.6e12;
}

export interface LocalTime {
  /** Seconds east of UTC. */
  readonly offset: number;
  readonly name: string;
}

/** The local time that is in force at a number of seconds since the epoch. */
export type Zone = (seconds: number) => LocalTime;
