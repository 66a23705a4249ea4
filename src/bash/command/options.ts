import { UsageError } from "../runtime/errors.js";
import { preview } from "../text/text.js";

export interface OptionSpec {
  /** Each character is a short spelling. */
  readonly short?: string;
  /** The long spellings, if not the key in kebab case. `[]` for none. */
  readonly long?: readonly string[];
  /** The value's name in the help. Without it, the option is a switch. */
  readonly value?: string;
  /** The value counts only when attached, as in `-i.bak` and `--color=never`. Without one it is "". */
  readonly optional?: boolean;
  /** Every value is kept, in order. */
  readonly repeat?: boolean;
  /** `-5` is short for this option with the value 5. */
  readonly digits?: boolean;
  /** Without it, the option is accepted but left out of the help. */
  readonly help?: string;
}

export type OptionTable = Readonly<Record<string, OptionSpec>>;

export type OptionValues<Table extends OptionTable> = {
  -readonly [Key in keyof Table]?: Table[Key] extends { repeat: true }
    ? string[]
    : Table[Key] extends { value: string }
      ? string
      : true;
};

export interface ParsedArguments<Table extends OptionTable> {
  options: OptionValues<Table>;
  operands: string[];
  /** The options in the order typed, for those where the last of several wins. */
  sequence: [key: keyof Table, value: string | true][];
}

export interface ParserSettings {
  /** Options end at the first operand, as they do for commands that run another. */
  optionsFirst?: boolean;
  /** `-5` is an operand. */
  negativeOperands?: boolean;
}

/** Of options that override one another, the one typed last. */
export function lastOf<Key extends PropertyKey, const Chosen extends Key>(
  { sequence }: { sequence: readonly (readonly [Key, unknown])[] },
  ...keys: Chosen[]
): Chosen | undefined {
  return sequence.findLast(([key]) => keys.includes(key as Chosen))?.[0] as Chosen | undefined;
}

export function longNames(key: string, spec: OptionSpec): readonly string[] {
  return spec.long ?? (key.length > 1 ? [key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)] : []);
}

const longestCluster = 1000;

/** Reads a command line as GNU getopt does: `-abc`, `-n5`, `--lines=5`, unique prefixes, options after operands. */
export class OptionParser<Table extends OptionTable> {
  private readonly keys = new Map<string, string>();
  private readonly table: Table;
  private readonly settings: ParserSettings;

  constructor(table: Table, settings: ParserSettings = {}) {
    this.table = table;
    this.settings = settings;
    for (const [key, spec] of Object.entries(table)) {
      for (const letter of spec.short ?? "") this.keys.set(`-${letter}`, key);
      for (const name of longNames(key, spec)) this.keys.set(`--${name}`, key);
      if (spec.digits) this.keys.set("digits", key);
    }
  }

  /** Gives `undefined` when the arguments ask for help. */
  parse(args: readonly string[]): ParsedArguments<Table> | undefined {
    const sequence: [string, string | true][] = [];
    let operands: string[] = [];
    let index = 0;
    const nextValue = (flag: string): string => {
      const value = args[index++];
      if (value === undefined) throw new UsageError(`option ${flag} needs a value`);
      return value;
    };
    while (index < args.length) {
      const arg = args[index++] as string;
      if (arg === "--") break;
      if (arg === "--help") return undefined;
      if (arg[0] !== "-" || arg === "-" || (this.settings.negativeOperands && /^-[\d.]/.test(arg))) {
        operands.push(arg);
        if (this.settings.optionsFirst) break;
      } else if (arg[1] === "-") sequence.push(this.readLong(arg, nextValue));
      else this.readCluster(arg, nextValue, sequence);
    }
    if (index < args.length) operands = operands.concat(args.slice(index));
    const options: Record<string, unknown> = {};
    for (const [key, value] of sequence) {
      if (!this.table[key]?.repeat) options[key] = value;
      else if (key in options) (options[key] as unknown[]).push(value);
      else options[key] = [value];
    }
    return { options: options as OptionValues<Table>, operands, sequence };
  }

  private readLong(arg: string, nextValue: (flag: string) => string): [string, string | true] {
    const equals = arg.indexOf("=");
    const flag = equals < 0 ? arg : arg.slice(0, equals);
    const key = this.keys.get(flag) ?? this.keyByPrefix(flag);
    const spec = this.table[key] as OptionSpec;
    if (equals < 0) return [key, spec.value ? (spec.optional ? "" : nextValue(flag)) : true];
    if (!spec.value) throw new UsageError(`option ${flag} takes no value`);
    return [key, arg.slice(equals + 1)];
  }

  private keyByPrefix(flag: string): string {
    const [key, ...others] = new Set([...this.keys].filter(([name]) => name.startsWith(flag)).map(([, key]) => key));
    if (key === undefined || others.length > 0) throw unsupported(flag);
    return key;
  }

  private readCluster(arg: string, nextValue: (flag: string) => string, sequence: [string, string | true][]): void {
    for (let at = 1; at < arg.length; at++) {
      if (at > longestCluster) throw unsupported(arg);
      const flag = `-${arg[at]}`;
      const key = this.keys.get(flag);
      if (key === undefined) {
        const digits = /^\d+/.exec(arg.slice(at))?.[0];
        const digitsKey = this.keys.get("digits");
        if (!digits || !digitsKey) throw unsupported(flag);
        sequence.push([digitsKey, digits]);
        at += digits.length - 1;
        continue;
      }
      const spec = this.table[key] as OptionSpec;
      if (spec.value) {
        sequence.push([key, arg.slice(at + 1) || (spec.optional ? "" : nextValue(flag))]);
        return;
      }
      sequence.push([key, true]);
    }
  }
}

function unsupported(flag: string): UsageError {
  return new UsageError(`unsupported option ${/^[\w-]{1,60}$/.test(flag) ? flag : preview(flag)}`);
}
