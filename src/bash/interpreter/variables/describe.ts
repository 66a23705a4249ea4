import { quoteInTurns } from "../../io/long-quoting.js";
import { hasChar, joinEach } from "../../io/pieces.js";
import type { Budget } from "../../runtime/budget.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import type { ArrayKey, ShellArray } from "./shell-array.js";
import type { Variable } from "./variables.js";

export function attributeLetters(variable: Variable | undefined): string {
  if (!variable) return "";
  const kind = typeof variable.value !== "object" ? "" : variable.value.associative ? "A" : "a";
  return kind + [..."inrxlu"].filter((letter) => variable.has(letter)).join("");
}

function shownKey(key: ArrayKey, budget: Budget): Maybe<string> {
  if (typeof key === "number") return String(key);
  const isSpecial = /^[~#]|^@$/.test(key) || hasChar(key, /[\s"'\\|&;()<>!{}*[?\]^$`\p{Cc}]/u, budget);
  return after(isSpecial, (quotes) => (quotes ? quoteInTurns(key, "double", budget) : key));
}

function elements(array: ShellArray, budget: Budget, show: (key: string, value: string) => string): Maybe<string> {
  const shown = joinEach(array.keys(), " ", budget, (key) =>
    after(shownKey(key, budget), (name) =>
      after(quoteInTurns(array.get(key) as string, "double", budget), (value) => show(name, value)),
    ),
  );
  return after(shown, (text) => (array.associative && text !== "" ? `${text} ` : text));
}

export function arrayText(array: ShellArray, budget: Budget): Maybe<string> {
  return after(
    elements(array, budget, (key, value) => `[${key}]=${value}`),
    (text) => `(${text})`,
  );
}

/** As `${array[@]@K}`. */
export function keyValueText(array: ShellArray, budget: Budget): Maybe<string> {
  return elements(array, budget, (key, value) => `${key} ${value}`);
}

/** As `declare -p`. */
export function declaration(name: string, variable: Variable, budget: Budget): Maybe<string> {
  const { value } = variable;
  const head = `declare -${attributeLetters(variable) || "-"} ${name}`;
  if (value === undefined) return head;
  const shown = typeof value === "string" ? quoteInTurns(value, "double", budget) : arrayText(value, budget);
  return after(shown, (text) => `${head}=${text}`);
}
