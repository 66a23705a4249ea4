// The build inlines this one encoding, since the whole package is too heavy to depend on. Import this file lazily.
import { countTokens as countEncoded } from "gpt-tokenizer/encoding/o200k_base";

export const tokenizerName = "o200k_base";

/** Text such as `<|endoftext|>` is counted as the ordinary text that it is. */
const asPlainText = { disallowedSpecial: new Set<string>() };
/** Encoding is quadratic in the length of a run of letters or of signs, so long runs are counted in pieces. */
const longRun = /([\p{L}\p{M}]{500}|[^\p{L}\p{N}]{500})/u;

export function countTokens(text: string): number {
  return text.split(longRun).reduce((sum, piece) => sum + countEncoded(piece, asPlainText), 0);
}
