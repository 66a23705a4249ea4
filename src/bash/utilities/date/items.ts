import { lookUpWord, type RelativeField } from "./words.js";

/** What a date string says. Whatever it leaves out comes from the present. */
export interface Items {
  date?: { month: number; day: number };
  year?: number;
  time?: { seconds: number; nanoseconds: number };
  weekday?: { ordinal: number; day: number };
  /** `localName` is set when the zone was named by an abbreviation of the shell's own zone. */
  zone?: { offset: number; localName?: string };
  relative?: Record<RelativeField | "nanoseconds", number>;
}

interface Token {
  /** A kind of word, a punctuation mark, or `number`, `signed` or `decimal`. */
  kind: string;
  text: string;
  value: number;
  /** The whole digits of a number, as written. */
  digits: string;
  /** The fraction of a decimal, with its sign. */
  nanoseconds: number;
  field?: RelativeField;
}

/** Thrown for a string that is not a date. */
export class NotADate extends Error {}

const tokenPattern = /(?:([+-])\s*)?(\d+)(?:[.,](\d+))?|([a-z][a-z.]*)|\([^()]*\)|[+-]|(\S)/g;
const integers = "number signed";

/** Reads the items of GNU's date grammar. `localOffset` knows the abbreviations of the shell's zone. */
export function readItems(text: string, localOffset: (name: string) => number | undefined): Items {
  return new ItemReader(tokenize(text.toLowerCase(), localOffset)).read();
}

export function nanosecondsOf(fraction: string): number {
  return Number(fraction.padEnd(9, "0").slice(0, 9));
}

function tokenize(source: string, localOffset: (name: string) => number | undefined): Token[] {
  return [...source.matchAll(tokenPattern)].flatMap(([text, sign, digits, fraction, word, mark]): Token[] => {
    const blank = { text, value: 0, digits: "", nanoseconds: 0 };
    if (digits) {
      const factor = sign === "-" ? -1 : 1;
      const kind = fraction ? "decimal" : sign ? "signed" : "number";
      return [
        { kind, text, digits, value: factor * Number(digits), nanoseconds: factor * nanosecondsOf(fraction ?? "") },
      ];
    }
    if (!word) return mark ? [{ ...blank, kind: mark }] : [];
    const name = word.replaceAll(".", "");
    const meaning = lookUpWord(name);
    const mayBeLocal = !meaning || (meaning.kind === "zone" && name.length > 2 && name !== "utc" && name !== "gmt");
    const offset = mayBeLocal ? localOffset(name) : undefined;
    if (offset !== undefined) return [{ ...blank, kind: "local", text: name, value: offset }];
    return [{ ...blank, ...(meaning ?? fail()) }];
  });
}

function fail(): never {
  throw new NotADate();
}

class ItemReader {
  private readonly tokens: Token[];
  private readonly items: Items = {};
  private at = 0;

  constructor(tokens: Token[]) {
    this.tokens = tokens;
  }

  read(): Items {
    while (this.at < this.tokens.length) {
      if (!(this.relative() || this.weekday() || this.date() || this.time() || this.zone())) this.bareNumber();
    }
    return this.items;
  }

  /** Whether the next tokens are of these kinds. Each argument lists its alternatives, with spaces between. */
  private sees(...kinds: string[]): boolean {
    return kinds.every((kind, ahead) => kind.split(" ").includes(this.tokens[this.at + ahead]?.kind ?? ""));
  }

  private take<Kinds extends string[]>(...kinds: Kinds): { [Index in keyof Kinds]: Token } | undefined {
    if (!this.sees(...kinds)) return undefined;
    this.at += kinds.length;
    return this.tokens.slice(this.at - kinds.length, this.at) as { [Index in keyof Kinds]: Token };
  }

  private set<Key extends keyof Items>(key: Key, value: Items[Key]): true {
    if (this.items[key] !== undefined) fail();
    this.items[key] = value;
    return true;
  }

  private relative(): boolean {
    const [shift] = this.take("shift") ?? [];
    if (shift) return this.shift("days", shift.value);
    const [count] =
      (this.sees(`${integers} decimal ordinal`, "unit") && this.take(`${integers} decimal ordinal`)) || [];
    const [unit] = this.take("unit") ?? [];
    if (!unit?.field) return false;
    if (count?.kind === "decimal" && !unit.text.startsWith("sec")) fail();
    const direction = this.take("direction")?.[0].value ?? 1;
    this.shift("nanoseconds", direction * (count?.nanoseconds ?? 0));
    return this.shift(unit.field, direction * (count?.value ?? 1) * unit.value);
  }

  private shift(field: RelativeField | "nanoseconds", amount: number): true {
    this.items.relative ??= { months: 0, days: 0, seconds: 0, nanoseconds: 0 };
    this.items.relative[field] += amount;
    return true;
  }

  private weekday(): boolean {
    const counted = this.take("ordinal number", "weekday");
    if (counted) return this.set("weekday", { ordinal: counted[0].value, day: counted[1].value });
    const plain = this.take("weekday", ",") ?? this.take("weekday");
    return plain !== undefined && this.set("weekday", { ordinal: 0, day: plain[0].value });
  }

  private date(): boolean {
    const iso = this.take("number", "signed", "signed");
    if (iso) {
      this.setDate(-iso[1].value, -iso[2].value, iso[0]);
      if (this.tokens[this.at]?.text !== "t") return true;
      this.at++;
      return this.time() || fail();
    }
    const slashed = this.take("number", "/", "number");
    if (slashed) {
      const [first, , second] = slashed;
      const third = this.take("/", "number")?.[1];
      if (third && first.digits.length >= 4) return this.setDate(second.value, third.value, first);
      return this.setDate(first.value, second.value, third);
    }
    const dayFirst = this.take("number", "month");
    if (dayFirst) return this.setDate(dayFirst[1].value, dayFirst[0].value, this.take(integers)?.[0]);
    const dashed = this.take("month", "signed", "signed");
    if (dashed) return this.setDate(dashed[0].value, -dashed[1].value, dashed[2]);
    const named = this.take("month", "number");
    return named !== undefined && this.setDate(named[0].value, named[1].value, this.take(",", "number")?.[1]);
  }

  private setDate(month: number, day: number, year: Pick<Token, "digits" | "text"> | undefined): true {
    if (year) this.setYear(year);
    return this.set("date", { month, day });
  }

  private setYear({ digits, text }: Pick<Token, "digits" | "text">): void {
    if (text.startsWith("+")) fail();
    const year = Number(digits);
    this.set("year", digits.length === 2 ? year + (year < 69 ? 2000 : 1900) : year);
  }

  private time(): boolean {
    if (!this.sees("number", ": meridian signed") || this.sees("number", "signed", "unit")) return false;
    const hour = this.take("number")?.[0].value ?? 0;
    const minute = this.take(":", "number")?.[1];
    const second = minute && this.take(":", "number decimal")?.[1];
    const [meridian] = this.take("meridian") ?? [];
    if (meridian && (hour < 1 || hour > 12)) fail();
    this.setTime(meridian ? (hour % 12) + meridian.value : hour, minute?.value ?? 0, second);
    // As in GNU, `10:00 +1 day` is ten o'clock in the zone +1, and then one day.
    return meridian || !this.sees("signed") ? true : this.set("zone", { offset: this.offset() });
  }

  private setTime(hour: number, minute: number, second?: Token): void {
    const { value = 0, nanoseconds = 0, text = "" } = second ?? {};
    if (hour > 23 || minute > 59 || value > 59 || /^[+-]/.test(text)) fail();
    this.set("time", { seconds: hour * 3600 + minute * 60 + value, nanoseconds });
  }

  /** Reads `+5`, `+0530` or `+05:30`. */
  private offset(): number {
    const [{ text, digits }] = this.take("signed") ?? fail();
    const minutes = this.take(":", "number")?.[1].value;
    const number = Number(digits);
    const isHours = minutes !== undefined || digits.length <= 2;
    const total = isHours ? number * 60 + (minutes ?? 0) : Math.floor(number / 100) * 60 + (number % 100);
    if (total > 24 * 60) fail();
    return (text.startsWith("-") ? -60 : 60) * total;
  }

  private zone(): boolean {
    const [zone] = this.take("zone local") ?? [];
    if (!zone) return false;
    if (zone.kind === "local") return this.set("zone", { offset: zone.value, localName: zone.text });
    const hasOffset = this.sees("signed") && !this.sees("signed", "unit");
    return this.set("zone", { offset: zone.value + (hasOffset ? this.offset() : (this.take("dst")?.[0].value ?? 0)) });
  }

  /** A year, `YYYYMMDD`, `HHMM` or `HH`. */
  private bareNumber(): void {
    const [token] = this.take("number") ?? fail();
    const { digits, value } = token;
    const { date, year, relative, time } = this.items;
    if (date && year === undefined && !relative && (time || digits.length > 2)) this.setYear(token);
    else if (digits.length > 4) {
      this.setDate(Math.floor(value / 100) % 100, value % 100, { ...token, digits: digits.slice(0, -4) });
    } else if (digits.length > 2) this.setTime(Math.floor(value / 100), value % 100);
    else this.setTime(value, 0);
  }
}
