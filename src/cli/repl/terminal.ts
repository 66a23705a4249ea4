/** Text from a tool must not move the cursor or retitle the window, so control characters are shown as `^[`. */
export function harmless(text: string): string {
  return text.replace(
    /\r(?!\n)|[^\P{Cc}\t\r\n]/gu,
    (char) => `^${String.fromCharCode((char.charCodeAt(0) & 0x7f) ^ 0x40)}`,
  );
}
