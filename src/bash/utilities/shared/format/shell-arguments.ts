import { preview, rawByteValue } from "../../../text/text.js";
import { type Reading, type Real, readInteger, readReal } from "./reading.js";

const smallInteger = /^(?:0|-?[1-9]\d{0,14})$/;
const signedLimit = 1n << 63n;
const unsignedLimit = 1n << 64n;

/** The arguments of bash's `printf`, read in turn. A missing one is empty, or zero. */
export class ShellArguments {
  status = 0;
  /** Error messages that have not been printed yet. */
  errors = "";
  private readonly args: readonly string[];
  private index: number;

  constructor(args: readonly string[], first: number) {
    this.args = args;
    this.index = first;
  }

  get remaining(): number {
    return Math.max(0, this.args.length - this.index);
  }

  text(): string {
    return this.args[this.index++] ?? "";
  }

  integer(signed = true): number | bigint {
    const text = this.text();
    if (smallInteger.test(text)) return Number(text);
    const value = characterCode(text) ?? this.check(text, readInteger(text));
    const [least, most] = signed ? [-signedLimit, signedLimit - 1n] : [1n - unsignedLimit, unsignedLimit - 1n];
    if (value >= least && value <= most) return value;
    this.errors += `printf: warning: ${preview(text)}: Numerical result out of range\n`;
    return signed && value < 0 ? least : most;
  }

  real(): Real {
    const text = this.text();
    const code = characterCode(text);
    return code === undefined ? this.check(text, readReal(text)) : { negative: false, magnitude: code };
  }

  fail(message: string): void {
    this.errors += `printf: ${message}\n`;
    this.status = 1;
  }

  private check<Value>(text: string, { value, complete }: Reading<Value>): Value {
    if (!complete) this.fail(`${preview(text)}: invalid number`);
    return value;
  }
}

/** `'a` stands for 97. */
function characterCode(text: string): number | undefined {
  if (text[0] !== "'" && text[0] !== '"') return undefined;
  const code = text.codePointAt(1) ?? 0;
  return rawByteValue(code) ?? code;
}
