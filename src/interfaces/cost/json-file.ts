import { existsSync } from "node:fs";
import { visit } from "jsonc-parser";
import { escapeUnseen } from "../../bash/text/prose.js";
import { preview } from "../../bash/text/text.js";
import { parseJson, readText } from "../config/document.js";
import { ConfigError } from "../config/errors.js";

/** Gives what `interpret` makes of a JSON or JSONC file. Every fault names the file. */
export async function interpretFile<T>(path: string, interpret: (value: unknown, text: string) => T): Promise<T> {
  try {
    if (!existsSync(path)) throw new ConfigError("no such file. Check the path.");
    const text = readText(path);
    return interpret(await parseJson(text), text);
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(`${path}: ${escapeUnseen(error.message)}`) : error;
  }
}

/** In a file that people edit, a key written twice would lose its first value in silence. */
export function rejectRepeatedKeys(text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const keys = open.at(-1) as Set<string>;
      if (keys.has(key)) throw new ConfigError(`line ${line + 1}: ${preview(key)} is given twice. Keep one.`);
      keys.add(key);
    },
  });
}
