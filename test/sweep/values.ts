/** Each value is its unit, repeated. Only `lines` and `blank` have newlines. */
export const units: Record<string, string> = {
  "one word": "abcdefghij",
  "one line": "ab 1,c\td ",
  lines: "ab 1\nc,d\n",
  blank: "\n",
  quotes: "a'\"$`",
  escapes: "\\n\\\\%s\\x41&*",
  digits: "1234567890",
  spaces: " ",
  emoji: "😀é ß",
  binary: "\udcff\x01a\udc80\0",
};

export function makeValue(shape: string, size: number): string {
  const unit = units[shape];
  const value = unit.repeat(size / unit.length);
  Buffer.byteLength(value);
  return value;
}
