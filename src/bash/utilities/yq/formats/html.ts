import { ShellError } from "../../../runtime/errors.js";
import { elementsNamed, parseHtml } from "../../html/parse.js";
import { gridOf } from "../../html/tables.js";
import type { Codec } from "./codec.js";
import { gridJson } from "./rows.js";

/** Each table is a document. */
export const html: Codec = {
  read(text, settings, note) {
    const grids = elementsNamed(parseHtml(text), "table")
      .map((table) => gridOf(table))
      .filter(({ rows }) => rows.length > 0);
    if (grids.length === 0) {
      throw new ShellError("found no table", {
        hint: "html2text gives the page as text, and htmlq SELECTOR its elements.",
      });
    }
    return grids.map(({ rows, caption }) => {
      if (caption && settings.headerRow === 1) note(`skipped a title above the header: ${JSON.stringify(caption)}`);
      const isSheet = rows[0]?.every((name, index) => (index === 0 ? name === "" : /^[A-Z]{1,3}$/.test(name)));
      if (isSheet && settings.headerRow === 1)
        note("the columns are named by letters; --header-row 2 takes names from the next row");
      return gridJson(rows, settings, note);
    });
  },
};
