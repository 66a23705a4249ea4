import { ShellError } from "../../runtime/errors.js";
import { byteLength } from "../../text/text.js";
import { isInRange, midnight, type Zone } from "../date/calendar.js";
import { formatInstant } from "../date/strftime.js";
import { findZone, momentAt } from "../date/zone.js";
import type { Heap } from "./heap.js";
import type { JqHost } from "./host.js";
import { fieldsAt, parseTime, type TimeFields } from "./strptime.js";

/** Where `tm_isdst` and `tm_gmtoff` lie in a `struct tm`. */
const zoneFields = 32;

/** Converting a longer text takes milliseconds. */
const longText = 4096;

const gmt: Zone = () => ({ offset: 0, name: "GMT" });

/** C's calendar functions, in the shell's time zone, for one call of jq. */
export class Clock {
  /** Of the time last stored, which is the one that jq goes on to format. */
  private zoneName = "GMT";
  private readonly heap: Heap;
  private readonly env: readonly string[];
  private readonly host: JqHost;

  constructor(heap: Heap, env: readonly string[], host: JqHost) {
    this.heap = heap;
    this.env = env;
    this.host = host;
  }

  private get zone(): Zone {
    return findZone(this.env.find((entry) => entry.startsWith("TZ="))?.slice("TZ=".length));
  }

  gmtime(seconds: number, tm: number): void {
    this.store(gmt, seconds, tm);
  }

  localtime(seconds: number, tm: number): void {
    this.store(this.zone, seconds, tm);
  }

  timegm(tm: number): number {
    return this.normalise(gmt, tm);
  }

  mktime(tm: number): number {
    return this.normalise(this.zone, tm);
  }

  /** Gives the length of the text, or 0 if it does not fit. */
  strftime(buffer: number, size: number, format: number, tm: number): number {
    const { heap } = this;
    const offset = heap.int(tm + zoneFields + 4);
    const instant = { seconds: this.wallOf(tm) - offset, nanoseconds: 0 };
    const text = formatInstant(this.textAt(format), instant, () => ({ offset, name: this.zoneName }));
    return byteLength(text) < size ? heap.setString(buffer, text) - buffer - 1 : 0;
  }

  /** Gives the address of the text that is left, or 0 if the text does not fit the format. */
  strptime(text: number, format: number, tm: number): number {
    const source = this.textAt(text);
    const parsed = parseTime(source, this.textAt(format), this.zone);
    if (!parsed) return 0;
    this.storeFields(parsed.fields, tm);
    return text + byteLength(source.slice(0, parsed.end));
  }

  private textAt(address: number): string {
    const text = this.heap.string(address);
    this.host.pause(text.length > longText);
    return text;
  }

  /** Carries over fields that are out of range, and gives the time that they stand for. */
  private normalise(zone: Zone, tm: number): number {
    const seconds = momentAt(zone, this.wallOf(tm));
    this.store(zone, seconds, tm);
    return seconds;
  }

  private wallOf(tm: number): number {
    const field = (index: number): number => this.heap.int(tm + 4 * index);
    const day = midnight(field(5) + 1900, field(4) + 1, field(3));
    return checked(day + field(2) * 3600 + field(1) * 60 + field(0));
  }

  private store(zone: Zone, seconds: number, tm: number): void {
    // Looking up a zone uses none of the meter's fuel.
    this.host.pause(false);
    const { offset, name } = zone(checked(seconds));
    this.storeFields(fieldsAt(seconds + offset), tm);
    this.heap.setInts(tm + zoneFields, [0, offset]);
    this.zoneName = name;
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
