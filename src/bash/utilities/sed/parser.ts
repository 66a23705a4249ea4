import { compileRegex, type Regex } from "../../pattern/regex.js";
import { pointOf, Scanner } from "../../pattern/scanner.js";
import { ShellError, UsageError } from "../../runtime/errors.js";
import { preview, splitIntoBytes } from "../../text/text.js";
import type { Address, RangeEnd, SedInstruction, SedProgram, SedSelection, Substitution } from "./program.js";
import { decodePattern, decodeReplacement, decodeText } from "./text.js";

/** Parsing is not paused, so these keep it short. */
const maxScriptLength = 512 * 1024;
const maxInstructions = 20_000;
const effects = new Set(["r", "R", "w", "W", "e", "l", "prepend"]);
const delimiterHint = "If the text contains the delimiter, choose another: s|a/b|c|";

export function parseScript(script: string, extended: boolean, readsBytes: boolean): SedProgram {
  if (script.length > maxScriptLength) throw new ShellError(`the script is longer than ${maxScriptLength} characters`);
  try {
    return new ScriptParser(script, extended, readsBytes).parse();
  } catch (error) {
    throw error instanceof UsageError ? new ShellError(error.message, { hint: error.hint }) : error;
  }
}

/** Turns a script into a flat list of instructions, in which addresses and braces are jumps. */
class ScriptParser extends Scanner {
  private readonly extended: boolean;
  private readonly inLocale: (text: string) => string;
  private readonly instructions: SedInstruction[] = [];
  private readonly blocks: (SedSelection | undefined)[] = [];
  private readonly labels = new Map<string, number>();
  private readonly jumps: [jump: { target: number }, label: string][] = [];
  private commandStart = 0;
  private needsWorker = false;

  constructor(script: string, extended: boolean, readsBytes: boolean) {
    super(script);
    this.extended = extended;
    this.inLocale = readsBytes ? splitIntoBytes : (text) => text;
  }

  override fail(fault: string, hint?: string): never {
    const [command = ""] = this.source.slice(this.commandStart).split("\n", 1);
    throw new UsageError(`${fault} in ${preview(command)}`, { hint });
  }

  parse(): SedProgram {
    const { instructions } = this;
    while (this.match(/[\s;]*/y) && !this.done) {
      this.commandStart = this.at;
      this.readCommand();
      if (instructions.length > maxInstructions)
        throw new UsageError(`the script has over ${maxInstructions} commands`);
    }
    if (this.blocks.length > 0)
      throw new UsageError("unmatched {", { hint: "Text after a, i, c, r or w runs to the end of the line." });
    for (const [jump, label] of this.jumps) {
      const target = label === "" ? instructions.length : this.labels.get(label);
      if (target === undefined) throw new ShellError(`can't find the label ${preview(label)}`, { exitCode: 4 });
      jump.target = target;
    }
    const repeatable = !this.needsWorker && !instructions.some(({ op }) => effects.has(op));
    return { instructions, quiet: /^#n(\n|$)/.test(this.source), repeatable };
  }

  private readCommand(): void {
    const { instructions } = this;
    const selection = this.readSelection();
    const range = selection && instructions.push(selection) - 1;
    const name = this.next().trim() || this.fail("missing command");
    if (selection && ":}#".includes(name)) this.fail(`${name} takes no address`);
    const prepends = selection?.from.type === "line" && selection.from.line === 0 && selection.to?.type !== "match";
    if (prepends) {
      if (name !== "r" || selection.to) this.fail("invalid usage of line address 0", "Lines count from 1.");
      selection.from = { type: "line", line: 1 };
      instructions.push({ op: "prepend", path: this.readPath() });
    } else if (name === "{") this.blocks.push(selection);
    else if (name === "}") this.closeBlock();
    else if (name === "c") instructions.push({ op: name, text: this.readText(), range });
    else if (/[qQ]/.test(name) && selection?.to) this.fail(`${name} takes one address`);
    else this.readAction(name);
    if (selection) selection.target = instructions.length;
  }

  private closeBlock(): void {
    if (this.blocks.length === 0) this.fail("unexpected }");
    const selection = this.blocks.pop();
    if (selection) selection.target = this.instructions.length;
    this.endCommand();
  }

  private readAction(op: string): void {
    const { instructions } = this;
    switch (op) {
      case "#":
        this.readRestOfLine();
        return;
      case ":":
        this.labels.set(this.readLabel() || this.fail("missing label"), instructions.length);
        return;
      case "v":
        this.readLabel();
        return;
      case "b":
      case "t":
      case "T": {
        const jump: SedInstruction = { op, target: 0 };
        this.jumps.push([jump, this.readLabel()]);
        instructions.push(jump);
        return;
      }
      case "s":
        this.readSubstitution();
        return;
    }
    instructions.push(this.readInstruction(op));
  }

  private readInstruction(op: string): SedInstruction {
    if (op === "a" || op === "i") return { op, text: this.readText() };
    if (op === "r" || op === "R" || op === "w" || op === "W") return { op, path: this.readPath() };
    if (op === "e") return { op, command: this.readRestOfLine() };
    let instruction: SedInstruction;
    if (op === "y") instruction = this.readTransliteration();
    else if (op === "l") instruction = { op, width: this.readNumber() };
    else if (op === "q" || op === "Q") instruction = { op, exitCode: (this.readNumber() ?? 0) & 0xff };
    else if ("=dDFgGhHnNpPxz".includes(op)) instruction = { op } as SedInstruction;
    else this.fail(`unknown command ${preview(op)}`);
    this.endCommand();
    return instruction;
  }

  private endCommand(fault = "extra characters after command", hint?: string): void {
    if (!this.match(/[ \t\r]*(?:[;\n]|(?=[}#])|$)/y)) this.fail(fault, hint);
  }

  private readSelection(): SedSelection | undefined {
    let from = this.readAddress();
    const to = from && this.match(/[ \t]*,[ \t]*/y) ? this.readRangeEnd() : undefined;
    const negated = this.match(/[ \t]*(!?)[ \t]*/y)?.[1] === "!";
    if (negated) from ??= { type: "every", first: 0, step: 1 };
    return (
      from && { op: "select", from, to, negated, usesLast: from.type === "last" || to?.type === "last", target: 0 }
    );
  }

  private readRangeEnd(): RangeEnd {
    const [, sign, count] = this.match(/([+~])[ \t]*(\d+)/y) ?? [];
    if (sign) return { type: sign === "+" ? "following" : "multiple", count: Number(count) };
    return this.readAddress() ?? this.fail("missing address after the comma");
  }

  private readAddress(): Address | undefined {
    const [, line, step] = this.match(/(\d+)(?:[ \t]*~[ \t]*(\d*))?/y) ?? [];
    if (line) {
      return Number(step) > 0
        ? { type: "every", first: Number(line), step: Number(step) }
        : { type: "line", line: Number(line) };
    }
    if (this.take("$")) return { type: "last" };
    if (!this.sees("/") && !this.take("\\")) return undefined;
    const source = this.readDelimited(this.next(), true) ?? this.fail("unterminated address regex");
    return { type: "match", regex: this.compile(source, this.match(/[IM \t]*/y)?.[0] ?? "") };
  }

  private readSubstitution(): void {
    const { instructions } = this;
    const [source, text] = this.readPair("s");
    const flags = this.match(/[gpiImMe\d \t]*/y)?.[0] ?? "";
    const numbers = flags.match(/\d+/g) ?? [1];
    if (numbers.length > 1 || /g.*g|p.*p/.test(flags)) this.fail("repeated option to s");
    const first = Number(numbers[0]) || this.fail("number option to s may not be zero");
    const regex = this.compile(source, flags.toUpperCase());
    const parts = decodeReplacement(text);
    const missing = regex && parts.find((part) => typeof part === "number" && part > regex.groupCount);
    if (missing) {
      this.fail(`invalid reference \\${missing}`, this.extended ? undefined : "Add -E, or write groups as \\( \\).");
    }
    const substitution: Substitution = {
      op: "s",
      regex,
      replacement: { parts, first, all: flags.includes("g") },
      target: 0,
    };
    instructions.push(substitution);
    for (const flag of flags.match(/[ep]/g) ?? [])
      instructions.push(flag === "p" ? { op: "p" } : { op: "e", command: "" });
    if (this.take("w")) instructions.push({ op: "w", path: this.readPath() });
    else this.endCommand("unknown option to s", delimiterHint);
    substitution.target = instructions.length;
  }

  private readTransliteration(): SedInstruction {
    const [from = [], to = []] = this.readPair("y").map((text) => [...this.inLocale(decodeText(text))]);
    if (from.length !== to.length) this.fail("the strings of y differ in length");
    const map = new Map(from.map((char, index) => [char, to[index] as string] as const).reverse());
    const members = [...map.keys()].map((char) => `\\x{${pointOf(char).toString(16)}}`).join("");
    const regex = this.noted(compileRegex(members && `[${members}]{1,4096}`, { dialect: "perl" }));
    return { op: "y", regex, replacement: { parts: [{ map }], first: 1, all: true } };
  }

  private readPair(op: "s" | "y"): [string, string] {
    const delimiter = this.next();
    const left = this.readDelimited(delimiter, op === "s");
    const right = left === undefined ? undefined : this.readDelimited(delimiter, false);
    if (left !== undefined && right !== undefined) return [left, right];
    return this.fail(`unterminated ${op} command`, "Close it with the delimiter, and write a newline as \\n.");
  }

  /** Reads past the next delimiter. An escaped one loses its backslash, and in a pattern brackets hide it. */
  private readDelimited(delimiter: string, isPattern: boolean): string | undefined {
    let text = "";
    for (let char = this.next(); char !== "" && char !== "\n"; char = this.next()) {
      if (char === delimiter) return text;
      if (char === "\\") {
        const escaped = this.next();
        text += escaped === delimiter && (isPattern || escaped !== "&") ? escaped : char + escaped;
      } else if (char === "[" && isPattern) {
        const rest = this.match(/\^?\]?(?:\[:\w*:\]|\[[.=].[.=]\]|[^\]\n]){0,10000}\]/y);
        if (!rest) return undefined;
        text += char + rest[0];
      } else text += char;
    }
    return undefined;
  }

  private compile(source: string, flags: string): Regex | undefined {
    const [ignoreCase, multiline] = [flags.includes("I"), flags.includes("M")];
    if (source === "") return ignoreCase || multiline ? this.fail("an empty pattern takes no flags") : undefined;
    const dialect = this.extended ? "extended" : "basic";
    return this.noted(
      compileRegex(this.inLocale(decodePattern(source)), { dialect, ignoreCase, multiline, strict: true }),
    );
  }

  private noted(regex: Regex): Regex {
    this.needsWorker ||= !regex.isLight;
    return regex;
  }

  /** The text of `a`, `i` or `c`, with its newline. */
  private readText(): string {
    this.match(/[ \t]*/y);
    if (this.done) this.fail("expected text after a, c or i");
    if (this.match(/\\\n?/y) && this.done) return "";
    let text = "";
    do text += this.match(/[^\\\n]*(?:\\.?)?/sy)?.[0];
    while (!this.done && !this.sees("\n"));
    return `${decodeText(text.replace(/\\(.?)/gs, (whole, char) => char && whole))}\n`;
  }

  private readNumber(): number | undefined {
    const digits = this.match(/[ \t]*(\d+)/y)?.[1];
    return digits === undefined ? undefined : Number(digits);
  }

  private readLabel(): string {
    return this.match(/[ \t]*([^\s;}]*)/y)?.[1] ?? "";
  }

  private readPath(): string {
    return this.readRestOfLine() || this.fail("missing file name");
  }

  private readRestOfLine(): string {
    return this.match(/[ \t]*([^\n]*)/y)?.[1] ?? "";
  }
}
