const piecesPerBatch = 256;

/** Joins many short texts. Each batch is joined as it fills, so that the garbage collector need not copy its pieces. */
export class JoinedText {
  private readonly separator: string;
  private readonly batches: string[] = [];
  private pieces: string[] = [];

  constructor(separator: string) {
    this.separator = separator;
  }

  add(piece: string): void {
    if (this.pieces.length === piecesPerBatch) {
      this.batches.push(this.pieces.join(this.separator));
      this.pieces = [];
    }
    this.pieces.push(piece);
  }

  toString(): string {
    return this.batches.concat(this.pieces).join(this.separator);
  }
}
