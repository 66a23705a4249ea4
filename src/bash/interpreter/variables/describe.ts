import { doubleQuote } from "../../text/quote.js";
import type { Key, ShellArray } from "./shell-array.js";
import type { Variable } from "./variables.js";

export function attributeLetters(variable: Variable | undefined): string {
  if (!variable) return "";
  const kind = typeof variable.value !== "object" ? "" : variable.value.associative ? "A" : "a";
  return kind + [..."inrxlu"].filter((letter) => variable.has(letter)).join("");
}

function shownKey(key: Key): string {
  return /[\s"'\\|&;()<>!{}*[?\]^$`\p{Cc}]|^[~#]|^@$/u.test(String(key)) ? doubleQuote(String(key)) : String(key);
}

function elements(array: ShellArray, show: (key: string, value: string) => string): string {
  const shown = array.keys().map((key) => show(shownKey(key), doubleQuote(array.get(key) as string)));
  return shown.join(" ") + (array.associative && shown.length > 0 ? " " : "");
}

export function arrayText(array: ShellArray): string {
  return `(${elements(array, (key, value) => `[${key}]=${value}`)})`;
}

/** As `${array[@]@K}`. */
export function keyValueText(array: ShellArray): string {
  return elements(array, (key, value) => `${key} ${value}`);
}

/** As `declare -p`. */
export function declaration(name: string, variable: Variable): string {
  const { value } = variable;
  const assigned = value === undefined ? "" : `=${typeof value === "string" ? doubleQuote(value) : arrayText(value)}`;
  return `declare -${attributeLetters(variable) || "-"} ${name}${assigned}`;
}
