import { badUsage } from "../operands.js";

const maxFormatLength = 65_536;
const maxWidth = 1024;

/** The flags, width and precision of a directive such as `%-10.3s`, in three groups. */
export const fieldStyle = "([-0+ #']*)([1-9]\\d*)?(?:\\.(\\d*))?";

/** Keeps the work on one file short, and its line small. */
export function checkFormat(format: string): void {
  if (format.length > maxFormatLength) throw badUsage(`the format is over ${maxFormatLength} characters`);
}

/** Pads to a directive's width. Only numbers take zeros. */
export function padField(text: string, flags: string, width: string | undefined, isNumber: boolean): string {
  if (width === undefined) return text;
  if (Number(width) > maxWidth) throw badUsage(`a width in the format is over ${maxWidth}`);
  if (flags.includes("-")) return text.padEnd(Number(width));
  return text.padStart(Number(width), isNumber && flags.includes("0") ? "0" : " ");
}
