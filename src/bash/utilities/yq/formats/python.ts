import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import type { Codec } from "./codec.js";
import { checkDepth, lineAt } from "./value.js";

const constants: Readonly<Record<string, string>> = {
  None: "null",
  True: "true",
  False: "false",
  nan: '"nan"',
  inf: '"inf"',
};
const closers: Readonly<Record<string, string>> = { "[": "]", "(": ")", "{": "}" };
const controls: Readonly<Record<string, string>> = {
  n: "\n",
  r: "\r",
  t: "\t",
  a: "\x07",
  b: "\b",
  f: "\f",
  v: "\v",
  "\n": "",
};

const stringOpening = /([rRbBuU]{0,2})('''|"""|'|")/y;
const numberPattern = /[-+]?(?:0[xob][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d+)?|inf\b)/iy;
const namePattern = /[A-Za-z_][\w.]*/y;
const keywordPattern = /([A-Za-z_]\w*)=/y;
/** Such as `<Color.RED: 1>`, which is kept as text. */
const objectPattern = /<[^<>\n]*(?:<[^<>\n]*>[^<>\n]*)*>/y;

function unescaped(text: string): string {
  return text.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|[\s\S])/g,
    (whole, code: string) => {
      if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
      if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
      return controls[code] ?? ("\\'\"".includes(code) ? code : whole);
    },
  );
}

function numberJson(literal: string): string {
  const [, sign, digits = ""] = /^\+?(-?)(.*)/.exec(literal.replaceAll("_", "")) as string[];
  if (/^0[xob]/i.test(digits)) return `${sign}${BigInt(digits)}`;
  if (/^(?:inf|0\d)/.test(digits)) return JSON.stringify(literal);
  return sign + digits.replace(/^\./, "0.").replace(/\.(?!\d)/, ".0");
}

/** ISO 8601 for the fields of a `date`, `time` or `datetime` that is naive or in UTC. */
function isoText(kind: string, fields: string[], zone: string | undefined): string | undefined {
  if (zone !== undefined && !/utc\)?"$/i.test(zone)) return undefined;
  const pad = (field = "0", width = 2): string => field.padStart(width, "0");
  const [hour, minute, second, micro] = fields.slice(kind === "time" ? 0 : 3);
  const date = `${pad(fields[0], 4)}-${pad(fields[1])}-${pad(fields[2])}`;
  const time = `${pad(hour)}:${pad(minute)}:${pad(second)}${micro ? `.${pad(micro, 6)}` : ""}${zone ? "+00:00" : ""}`;
  return kind === "date" ? date : kind === "time" ? time : `${date}T${time}`;
}

/** An item of a list or call has no key. Both parts are JSON. */
type Item = [key: string | undefined, value: string];

const objectJson = (items: Item[]): string => `{${items.map(([key, value]) => `${key}:${value}`).join(",")}}`;
const arrayJson = (items: Item[]): string => `[${items.map(([, value]) => value).join(",")}]`;

/** Turns what Python's `repr` and `pprint` print into JSON. Nothing is evaluated. */
class LiteralReader {
  private at = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  all(): string[] {
    const values: string[] = [];
    while (this.peek() !== undefined) values.push(this.value(0));
    return values;
  }

  private peek(): string | undefined {
    while (this.text.charCodeAt(this.at) <= 32) this.at++;
    return this.text[this.at];
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private fail(at = this.at): never {
    if (at >= this.text.length) throw new ShellError("the literal never ends", { hint: "The text may be cut short." });
    throw new ShellError(
      `line ${lineAt(this.text, at)}: not a Python literal at ${preview(this.text.slice(at, at + 30))}`,
      {
        hint: "Cut other text away first, as with sed.",
      },
    );
  }

  private value(depth: number): string {
    checkDepth(depth);
    const first = this.peek() ?? this.fail();
    if (Object.hasOwn(closers, first)) return this.collection(first, depth);
    const start = this.at;
    let text = this.string();
    if (text !== undefined) {
      // pprint breaks a long string into pieces that stand side by side.
      for (let more: string | undefined = ""; depth > 0 && more !== undefined; more = this.string()) text += more;
      return JSON.stringify(text);
    }
    const number = this.take(numberPattern);
    if (number) return numberJson(number[0]);
    const name = this.take(namePattern)?.[0];
    if (name === undefined) return JSON.stringify((this.take(objectPattern) ?? this.fail())[0]);
    if (Object.hasOwn(constants, name)) return constants[name] as string;
    if (this.text[this.at] === "(") return this.call(name, start, depth);
    return name.includes(".") && depth > 0 ? JSON.stringify(name) : this.fail(start);
  }

  private string(): string | undefined {
    this.peek();
    const [, prefix = "", quote] = this.take(stringOpening) ?? [];
    if (!quote) return undefined;
    const start = this.at;
    while (!this.text.startsWith(quote, this.at)) {
      if (this.at >= this.text.length) this.fail();
      this.at += this.text[this.at] === "\\" ? 2 : 1;
    }
    const body = this.text.slice(start, this.at);
    this.at += quote.length;
    return body.includes("\\") && !/r/i.test(prefix) ? unescaped(body) : body;
  }

  private items(opener: string, depth: number): Item[] {
    const items: Item[] = [];
    this.at++;
    while (this.peek() !== closers[opener]) {
      const keyword = opener === "(" ? this.take(keywordPattern)?.[1] : undefined;
      const value = this.value(depth + 1);
      if (opener === "{" && this.peek() === ":") {
        this.at++;
        items.push([value.startsWith('"') ? value : JSON.stringify(value), this.value(depth + 1)]);
      } else items.push([keyword && JSON.stringify(keyword), value]);
      if (this.peek() === ",") this.at++;
      else if (this.peek() !== closers[opener]) this.fail();
    }
    this.at++;
    return items;
  }

  private collection(opener: string, depth: number): string {
    const start = this.at;
    const items = this.items(opener, depth);
    if (opener === "{" && items.every(([key]) => key !== undefined)) return objectJson(items);
    if (items.some(([key]) => key !== undefined)) this.fail(start);
    const isGrouping = opener === "(" && items.length === 1 && !/,\s*\)$/.test(this.text.slice(start, this.at));
    return isGrouping ? (items[0] as Item)[1] : arrayJson(items);
  }

  /** `Decimal('1.10')`, `UUID('…')`, `Row(id=1)` and the like. One that is not understood is kept as text. */
  private call(name: string, start: number, depth: number): string {
    const items = this.items("(", depth);
    const plain = items.filter(([key]) => key === undefined).map(([, value]) => value);
    const kind = name.slice(name.lastIndexOf(".") + 1);
    const [only = ""] = plain;
    if (kind === "date" || kind === "time" || kind === "datetime") {
      const iso = isoText(kind, plain, items.find(([key]) => key === '"tzinfo"')?.[1]);
      if (iso) return `"${iso}"`;
    } else if (items.length === 0 && kind.endsWith("set")) return "[]";
    else if (plain.length === 0) return objectJson(items);
    else if (kind === "Decimal" && /^"-?(?:0|[1-9]\d*)(?:\.\d+)?"$/.test(only)) return only.slice(1, -1);
    else if (items.length === 1) return only;
    return JSON.stringify(this.text.slice(start, this.at));
  }
}

export const python: Codec = { read: (text) => new LiteralReader(text).all() };
