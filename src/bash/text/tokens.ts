/**
 * A high guess at a model's tokens, since loading a tokenizer would slow every start. Six letters to a token is high
 * for English, and four for most other languages in Latin letters.
 */
export function estimateTokens(text: string, lettersPerToken: 4 | 6): number {
  const pieces = text.match(new RegExp(`[A-Z]?[a-z]{1,${lettersPerToken}}|[A-Z]{1,2}|\\d{1,2}|\\S`, "gu")) ?? [];
  return pieces.reduce((total, piece) => total + (piece < "\u0800" ? 1 : Buffer.byteLength(piece) - 1), 0);
}
