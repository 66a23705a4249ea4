/** Breaks a stream of digits into lines of one width. A width of 0 gives one line. */
export class LineWrapper {
  private column = 0;
  private readonly width: number;

  constructor(width: number) {
    this.width = width || Infinity;
  }

  feed(text: string): string {
    let output = "";
    let at = 0;
    for (let room = this.width - this.column; text.length - at >= room; room = this.width) {
      output += `${text.slice(at, at + room)}\n`;
      at += room;
      this.column = 0;
    }
    this.column += text.length - at;
    return output + text.slice(at);
  }

  finish(): string {
    return this.column > 0 ? "\n" : "";
  }
}
