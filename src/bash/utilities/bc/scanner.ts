import { preview } from "../../text/text.js";
import { LineError } from "./decimal.js";

const tokenForm =
  /(?:[ \t\r]+|\\\n|#[^\n]*|\/\*.*?\*\/)*("[^"]*"|[a-z][a-z\d_]*|(?:[\dA-Z]+\.?|\.(?=[\dA-Z]))(?:[\dA-Z.]+|\\\n)*|\+\+|--|&&|\|\||[-+*/%^<>=!]=|.|$)/sy;
const keywords = new Set("auto break continue define else for halt if print quit read return while".split(" "));

/** A bc program's tokens, read one at a time. The last is "". */
export class BcScanner {
  token = "";
  private readonly source: string;
  private position = 0;
  private line = 1;

  constructor(source: string) {
    this.source = source;
    this.next();
  }

  get atName(): boolean {
    return /^[a-z]/.test(this.token) && !keywords.has(this.token);
  }

  get atStatementEnd(): boolean {
    return ["", ";", "\n", "}", "else"].includes(this.token);
  }

  next(): string {
    const { token } = this;
    if (token === "\n") this.line++;
    tokenForm.lastIndex = this.position;
    this.token = tokenForm.exec(this.source)?.[1] as string;
    this.position = tokenForm.lastIndex;
    return token;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.error();
  }

  expectName(): string {
    if (!this.atName) throw this.error();
    return this.next();
  }

  /** A whole array, as in `a[]`. */
  acceptArray(): string | undefined {
    if (!this.atName || !this.source.startsWith("[]", this.position)) return undefined;
    return this.next() + this.next() + this.next();
  }

  skipNewlines(): void {
    while (this.accept("\n"));
  }

  skipLine(): void {
    if (this.token !== "\n") this.position = this.source.indexOf("\n", this.position) + 1 || this.source.length;
    this.token = "\n";
    this.next();
  }

  error(): LineError {
    const place = this.token === "" || this.token === "\n" ? "the end of the line" : preview(this.token, 20);
    return new LineError(`line ${this.line}: syntax error at ${place}`);
  }
}
