import { ShellError } from "../../runtime/errors.js";
import { preview } from "../../text/text.js";
import { isBuiltin } from "./builtins.js";
import { phases } from "./syntax.js";

export interface Token {
  /** `symbol` is an operator, a keyword or a newline. `call` is a name that touches a `(`. */
  type: "number" | "string" | "regex" | "name" | "call" | "builtin" | "symbol" | "end";
  text: string;
  at: number;
}

const statementWords = "if else while for do break continue next nextfile exit return delete print printf";
const keywords = new Set([...phases, ...`${statementWords} switch case default function func getline in`.split(" ")]);
const blank = /(?:[ \t\r]+|\\\r?\n|#.*)*/y;
const regexLiteral = /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^\]\\\n])*\]|[^/\\[\n])*\//sy;
const forms: [Token["type"], RegExp][] = [
  ["name", /[A-Za-z_]\w*/y],
  ["number", /0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y],
  ["string", /"(?:[^"\\\n]|\\.)*"/sy],
  ["symbol", /\*\*=?|\+\+|--|&&|\|\||>>|!~|[-+*/%^<>=!]=?|[\n{}()[\];,?:~$|]/y],
];

/** A fault in the program's text, found before anything runs. */
export function programError(message: string): ShellError {
  return new ShellError(message, { hint: "Nothing was run." });
}

/** A program's tokens, and the parser's place in them. */
export class Tokens {
  private readonly source: string;
  private readonly tokens: Token[] = [];
  private index = 0;

  constructor(source: string) {
    this.source = source;
    for (let at = 0; ; ) {
      const token = this.read(at + (this.matchAt(blank, at) as string).length);
      this.tokens.push(token);
      if (token.type === "end") return;
      at = token.at + token.text.length;
    }
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** The coming token's text if it is a symbol, or else "". */
  symbol(ahead = 0): string {
    const { type, text } = this.peek(ahead);
    return type === "symbol" ? text : "";
  }

  accept(symbol: string): boolean {
    if (this.symbol() !== symbol) return false;
    this.index++;
    return true;
  }

  expect(symbol: string): void {
    if (!this.accept(symbol)) throw this.unexpected(preview(symbol));
  }

  expectName(): string {
    if (this.peek().type !== "name") throw this.unexpected("a variable name");
    return this.next().text;
  }

  skipNewlines(): void {
    while (this.accept("\n"));
  }

  unexpected(wanted: string): ShellError {
    return this.error(`expected ${wanted}`, this.peek().at);
  }

  private error(problem: string, at: number): ShellError {
    const line = this.source.slice(0, at).split("\n").length;
    const rest = this.source.slice(at).split("\n", 1)[0] as string;
    const place = rest ? preview(rest, 30) : at < this.source.length ? "the end of the line" : "the end of the program";
    return programError(`line ${line}: syntax error at ${place}: ${problem}`);
  }

  private read(at: number): Token {
    const first = this.source[at];
    if (first === undefined) return { type: "end", text: "", at };
    if (first === "/" && !endsOperand(this.tokens.at(-1))) {
      const text = this.matchAt(regexLiteral, at);
      if (text === undefined) throw this.error("the regex or one of its [ is not closed", at);
      return { type: "regex", text, at };
    }
    for (const [type, form] of forms) {
      const text = this.matchAt(form, at);
      if (text !== undefined) return { type: type === "name" ? this.wordType(text, at) : type, text, at };
    }
    throw this.error(first === '"' ? "the string is not closed" : `${preview(first)} is not supported here`, at);
  }

  private wordType(word: string, at: number): Token["type"] {
    if (keywords.has(word)) return "symbol";
    if (isBuiltin(word)) return "builtin";
    return this.source[at + word.length] === "(" ? "call" : "name";
  }

  private matchAt(form: RegExp, at: number): string | undefined {
    form.lastIndex = at;
    return form.exec(this.source)?.[0];
  }
}

/** After an operand, a slash divides. */
function endsOperand(token: Token | undefined): boolean {
  return token !== undefined && (token.type !== "symbol" || [")", "]", "++", "--"].includes(token.text));
}
