import { ShellError } from "../../io/errors.js";
import { byteLength } from "../../io/text.js";
import { isInRange, midnight } from "../date/calendar.js";
import { findZone, momentAt, utc, type Zone } from "../date/zone.js";
import type { Heap } from "./heap.js";
import { fieldsAt, parseTime, type TimeFields } from "./strptime.js";

/** Where `tm_isdst`, `tm_gmtoff` and `tm_zone` lie in a `struct tm`. */
const zoneFields = 32;
const maxNameLength = 16;

/** C's calendar functions, in the shell's time zone, for one call of jq. */
export class Clock {
  /** C's buffer for the name of the zone. */
  private nameBuffer = 0;
  private readonly heap: Heap;
  private readonly env: readonly string[];

  constructor(heap: Heap, env: readonly string[]) {
    this.heap = heap;
    this.env = env;
  }

  private get zone(): Zone {
    return findZone(this.env.find((entry) => entry.startsWith("TZ="))?.slice("TZ=".length));
  }

  tzset(nameBuffer: number): void {
    this.nameBuffer = nameBuffer;
  }

  gmtime(seconds: number, tm: number): void {
    this.store(utc, seconds, tm);
  }

  localtime(seconds: number, tm: number): void {
    this.store(this.zone, seconds, tm);
  }

  timegm(tm: number): number {
    return this.normalise(utc, tm);
  }

  mktime(tm: number): number {
    return this.normalise(this.zone, tm);
  }

  /** Gives the address of the text that is left, or 0 if the text does not fit the format. */
  strptime(text: number, format: number, tm: number): number {
    const source = this.heap.string(text);
    const parsed = parseTime(source, this.heap.string(format), this.zone);
    if (!parsed) return 0;
    this.storeFields(parsed.fields, tm);
    return text + byteLength(source.slice(0, parsed.end));
  }

  /** Carries over fields that are out of range, and gives the time that they stand for. */
  private normalise(zone: Zone, tm: number): number {
    const field = (index: number): number => this.heap.int(tm + 4 * index);
    const day = midnight(field(5) + 1900, field(4) + 1, field(3));
    const wall = checked(day + field(2) * 3600 + field(1) * 60 + field(0));
    const seconds = momentAt(zone, wall);
    this.store(zone, seconds, tm);
    return seconds;
  }

  private store(zone: Zone, seconds: number, tm: number): void {
    const { offset, name } = zone(checked(seconds));
    this.storeFields(fieldsAt(seconds + offset), tm);
    // Never "daylight time", so that C takes every name from the one buffer.
    this.heap.setInts(tm + zoneFields, [0, offset, this.nameBuffer]);
    this.heap.setString(this.nameBuffer, name.slice(0, maxNameLength));
  }

  private storeFields({ second, minute, hour, day, month, year, weekday, dayOfYear }: TimeFields, tm: number): void {
    this.heap.setInts(tm, [second, minute, hour, day, month, year - 1900, weekday, dayOfYear]);
  }
}

function checked(seconds: number): number {
  if (isInRange(seconds)) return seconds;
  throw new ShellError("error: the time is out of range", {
    exitCode: 5,
    hint: "jq counts in seconds: divide milliseconds by 1000, microseconds by 1e6.",
  });
}
