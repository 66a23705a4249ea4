import { existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { groupBy } from "../../../bash/text/grouping.js";
import { makeFolderFor } from "../../../tools/sources/private-files.js";
import { readText } from "../document.js";
import { inFile } from "../errors.js";
import { type Edit, editText, type KeyChange } from "./edit.js";

/** A file's text before and after some changes. `before` is missing for a new file. */
export interface Revision {
  path: string;
  before?: string;
  text: string;
  undo: KeyChange[];
}

/** The text as it is stored, with any byte order mark. */
export function storedText(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** Works out every file's new text and writes nothing, so that one bad file spoils no other. */
export async function revise(edits: Edit[]): Promise<Revision[]> {
  const revisions = [...groupBy(edits, ({ path }) => [path])].map(([path, changes]) =>
    inFile(path, async (): Promise<Revision> => {
      const before = storedText(path);
      // It refuses text that is not UTF-8, which could not be written back.
      if (before) readText(path);
      return { path, before, ...(await editText(path, before ?? "", changes)) };
    }),
  );
  return (await Promise.all(revisions)).filter(({ undo }) => undo.length > 0);
}

/** An existing file keeps its mode and owner, and a link stays a link. A new one is private: it may hold credentials. */
export async function saveText(path: string, text: string): Promise<void> {
  await makeFolderFor(path);
  await writeFileAtomic(path, text, existsSync(path) ? {} : { mode: 0o600 });
}
