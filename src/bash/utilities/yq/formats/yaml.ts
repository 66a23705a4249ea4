import type { Codec } from "./codec.js";
import { jsonValues } from "./json.js";
import { readYamlInPieces } from "./yaml-pieces.js";
import { readYaml } from "./yaml-read.js";

const pieceSize = 64 * 1024;

/** `results.ts` writes YAML, since that takes the comments of the input. */
export const yaml: Codec = {
  read(text) {
    // JSON is YAML too, but is quicker to read as JSON, which also allows a value on each line.
    const values = /^\s*[[{]/.test(text) ? jsonValues(text) : undefined;
    if (values) return values;

    const documents = (text.length > 2 * pieceSize && readYamlInPieces(text, pieceSize)) || readYaml(text, false);
    return documents.map(({ root }) => root.json);
  },
};
