import { refuseLongArguments } from "../../command/define.js";
import { ShellError } from "../../runtime/errors.js";
import { controlEscapes } from "../../text/escapes.js";
import { joinRawBytes, preview, rawByte } from "../../text/text.js";

/** The words of a dot command. Backslashes count only in double quotes, and a closing semicolon is dropped. */
export function splitWords(line: string): string[] {
  refuseLongArguments([line]);
  const trimmed = /^sep\w*\s+;$/.test(line) ? line : line.replace(/;$/, "");
  return Array.from(trimmed.matchAll(/'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\S+/gs), ([bare, single, double]) =>
    double === undefined ? (single ?? bare) : unescaped(double),
  );
}

function unescaped(text: string): string {
  const replaced = text.replace(/\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|(.))/gs, (_, octal, hex, char) =>
    char ? (controlEscapes[char] ?? char) : rawByte(Number.parseInt(octal ?? hex, octal ? 8 : 16) & 0xff),
  );
  return joinRawBytes(replaced);
}

/** Parts a dot command's flags, which take one dash or two, from its operands. */
export function takeFlags(
  words: readonly string[],
  switches: readonly string[],
  withValues: readonly string[] = [],
): { flags: Map<string, string>; operands: string[] } {
  const flags = new Map<string, string>();
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const name = /^--?(.+)/s.exec(word)?.[1];
    if (name === undefined) operands.push(word);
    else if (switches.includes(name)) flags.set(name, "");
    else if (withValues.includes(name) && index + 1 < words.length) flags.set(name, words[++index] as string);
    else
      throw new ShellError(
        `unsupported option ${preview(word)}. Options: --${[...switches, ...withValues].join(" --")}`,
      );
  }
  return { flags, operands };
}
