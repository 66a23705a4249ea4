import { Analysis } from "../../../bash/pattern/analysis.js";
import { parseRegex } from "../../../bash/pattern/parse.js";

const maxAnalysed = 1000;
/** Our analysis reads Perl's dialect, which agrees with JavaScript's on ASCII text apart from these. */
const readDifferently = /\\[^\WbBdDfnrsStwW]|\[\^?\]|\[:|\{,/;

/** A schema's `pattern`. They come from many languages, and one that JavaScript cannot read is left to the server. */
export function lenientRegExp(pattern: string): RegExp {
  for (const flags of ["u", ""]) {
    // Without `u`, the `\A` or `\p{...}` of another dialect would be read as plain letters.
    if (flags === "" && /\\[AZzpPhQ]|\[:\w+:\]/.test(pattern)) break;
    try {
      return new RegExp(pattern, flags);
    } catch {}
  }
  return /(?:)/;
}

/** Gives an upper bound on the steps that matching a text takes, which is infinite where none is known. */
export function stepsToMatch({ source }: RegExp): (text: string) => number {
  let analysis: Analysis | false | undefined;
  return (text) => {
    analysis ??= analyse(source);
    return analysis && !/[^\t\n -~]/.test(text) ? analysis.bound(text.length) : Number.POSITIVE_INFINITY;
  };
}

function analyse(source: string): Analysis | false {
  if (source.length > maxAnalysed || readDifferently.test(source)) return false;
  try {
    return new Analysis(parseRegex([source], { dialect: "perl" }).tree);
  } catch {
    return false;
  }
}
