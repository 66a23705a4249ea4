import { createHash, randomBytes } from "node:crypto";
import { ShellError } from "../../runtime/errors.js";
import { byteTable, translate } from "../shared/byte-tables.js";
import { skipBlanks } from "../shared/split-fields.js";

/**
 * Every ordering turns a key into a byte string whose plain byte order is the order wanted. So one
 * sort serves them all, and numbers compare exactly at any length.
 */
export type Ordering = (key: string) => string;

const byte = String.fromCharCode;
const inverted = byteTable((value) => 255 - value);
const zero = "\x80";
const shortExponent = 60;
const longestKey = 256 * 1024;

/** Encoding cannot pause, so it takes only what it can finish at once. */
function checkLength(key: string, kind: string): void {
  if (key.length <= longestKey) return;
  throw new ShellError(`a ${kind} is longer than ${longestKey} bytes`, { hint: "Choose a key with -k." });
}

/** The number 0.DIGITS times ten to the exponent. The first byte is between 3 and 252. */
function encodeDecimal(negative: boolean, allDigits: string, pointAt: number): string {
  checkLength(allDigits, "number");
  let start = 0;
  let end = allDigits.length;
  while (start < end && allDigits.charCodeAt(start) === 0x30) start++;
  while (end > start && allDigits.charCodeAt(end - 1) === 0x30) end--;
  if (start === end) return zero;
  const magnitude = encodeExponent(pointAt - start) + allDigits.slice(start, end);
  return negative ? `${translate(magnitude, inverted)}\xff` : magnitude;
}

function encodeExponent(exponent: number): string {
  if (Math.abs(exponent) < shortExponent) return byte(0xc0 + exponent);
  return byte(0xc0 + Math.sign(exponent) * shortExponent) + (2 ** 40 + 2 ** 32 + exponent).toString(16);
}

function skipDigits(key: string, from: number): number {
  let at = from;
  const end = Math.min(key.length, from + longestKey + 1);
  while (at < end && key.charCodeAt(at) >= 0x30 && key.charCodeAt(at) <= 0x39) at++;
  return at;
}

export function numeric(key: string): string {
  const signAt = skipBlanks(key, 0);
  const negative = key.startsWith("-", signAt);
  const start = negative ? signAt + 1 : signAt;
  const point = skipDigits(key, start);
  const fraction = key.startsWith(".", point) ? key.slice(point + 1, skipDigits(key, point + 1)) : "";
  return encodeDecimal(negative, key.slice(start, point) + fraction, point - start);
}

/** The unit counts before the number: 2000K is less than 1M. */
export function humanNumeric(key: string): string {
  const number = numeric(key);
  const [, sign, unit] = /^[ \t\n]*(-?)\d*(?:\.\d*|)(.?)/.exec(key) ?? [];
  const power = unit && number !== zero ? "KMGTPEZY".indexOf(unit === "k" ? "K" : unit) + 1 : 0;
  return byte(0x80 + (sign ? -power : power)) + number;
}

/** What is not a number comes first, then NaN. */
export function generalNumeric(key: string): string {
  const [, sign, word, hex, whole = "", fraction = "", exponent = "0"] =
    /^[ \t-\r]*([+-]?)(?:(nan|inf)|(0x[\da-f]{1,256})|(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,9}))?)/i.exec(key) ?? [];
  if (sign === undefined) return "";
  if (word) return word.toLowerCase() === "nan" ? "\x01" : sign === "-" ? "\x02" : "\xff";
  const digits = hex ? BigInt(hex).toString() : whole;
  return encodeDecimal(sign === "-", digits + fraction, digits.length + Number(exponent));
}

const months = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");

export function month(key: string): string {
  const start = skipBlanks(key, 0);
  return byte(months.indexOf(key.slice(start, start + 3).toUpperCase()) + 1);
}

/** Equal keys stay together. */
export function random(): Ordering {
  const salt = randomBytes(16);
  return (key) => createHash("md5").update(salt).update(key, "latin1").digest("binary");
}

// In a version, `~` sorts before the end of the text, and letters before all other bytes.
const endOfText = "\x01";
const versionBytes = `~0${Array.from({ length: 256 }, (_, value) => byte(value))
  .filter((char) => !/[\d~]/.test(char))
  .sort((left, right) => Number(/[a-z]/i.test(right)) - Number(/[a-z]/i.test(left)))
  .join("")}`;
const versionRanks = byteTable((value) => versionBytes.indexOf(byte(value)));

function encodeVersion(text: string): string {
  let encoded = "";
  let at = 0;
  do {
    for (; at < text.length && skipDigits(text, at) === at; at++) {
      encoded += byte(versionRanks[text.charCodeAt(at)] as number);
    }
    while (text.startsWith("0", at)) at++;
    const end = skipDigits(text, at);
    encoded += endOfText + encodeExponent(end - at) + text.slice(at, end);
    at = end;
  } while (at < text.length);
  return encoded + endOfText;
}

/** Without endings such as `.tar.gz`, which only break ties. */
function withoutSuffix(name: string): string {
  const parts = name.split(".");
  while (parts.length > 1 && /^[A-Za-z~][A-Za-z\d~]*$/.test(parts.at(-1) as string)) parts.pop();
  return parts.join(".");
}

export function version(key: string): string {
  checkLength(key, "version");
  if (key === "" || key === "." || key === "..") return "\0".repeat(key.length);
  const stem = withoutSuffix(key);
  const whole = encodeVersion(key);
  return (key.startsWith(".") ? "\x01" : "\x02") + (stem === key ? whole : encodeVersion(stem)) + whole;
}
