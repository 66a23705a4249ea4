import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";

const gap = /(?:\s+|#.*)*/y;

/** A place in an expression, for a parser that says which token it expects. Patterns are sticky. */
export class YqScanner {
  protected at = 0;
  protected readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Matches here, with no space before it. */
  protected touching(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    this.at += match?.length ?? 0;
    return match;
  }

  protected take(pattern: RegExp | string): string | undefined {
    const start = this.at;
    this.touching(gap);
    if (typeof pattern !== "string") {
      const match = this.touching(pattern);
      if (match !== undefined) return match;
    } else if (
      this.text.startsWith(pattern, this.at) &&
      !(/\w$/.test(pattern) && /\w/.test(this.text[this.at + pattern.length] ?? ""))
    ) {
      this.at += pattern.length;
      return pattern;
    }
    this.at = start;
    return undefined;
  }

  protected sees(pattern: RegExp | string): boolean {
    const start = this.at;
    const isThere = this.take(pattern) !== undefined;
    this.at = start;
    return isThere;
  }

  protected expect(pattern: RegExp | string, name = String(pattern)): string {
    return this.take(pattern) ?? this.fail(`expected ${name}`);
  }

  protected fail(message: string): never {
    const rest = this.text.slice(this.at).trim();
    const hint = rest.startsWith("'") ? 'Strings take double quotes: "text".' : "Nothing was done. See yq --help.";
    throw new ShellError(`bad expression: ${message} at ${rest ? preview(rest, 30) : "its end"}`, { hint });
  }
}
