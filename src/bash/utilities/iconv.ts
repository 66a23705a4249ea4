import codecs from "iconv-lite";
import { LRUCache } from "lru-cache";
import type { Command } from "../command/command.js";
import type { Context } from "../command/context.js";
import { defineCommand } from "../command/define.js";
import type { Input } from "../io/streams.js";
import { ShellError } from "../runtime/errors.js";
import { fromBytes, preview, toBytes } from "../text/text.js";
import { characterChunks } from "./shared/byte-reading.js";

/** What `//TRANSLIT` writes for characters that are more than a letter with an accent. */
const spellings = new Map(
  (
    "¡! ¢c £GBP ¥JPY €EUR ©(C) ®(R) ™(TM) «<< »>> ‹< ›> ±+- ×x ÷/ µu ·. •o ´' ‘' ’' ‚, “\" ”\" „,, ‐- ‑- ‒- –- —-- ―- −- " +
    "\xad- \u200b \ufeff ←<- →-> ↔<-> ≠!= ≤<= ≥>= ÆAE æae ŒOE œoe ÐD ðd ĐD đd ØO øo ÞTH þth ßss ĦH ħh ıi ŁL łl"
  )
    .split(" ")
    .map((entry) => [entry.charAt(0), entry.slice(1)]),
);

/** A byte that the source encoding cannot read is held as a lone surrogate. */
const badByte = "\udcff";

export const iconv: Command = defineCommand({
  name: "iconv",
  summary: "Convert text between encodings",
  operands: "[FILE]...",
  options: {
    fromCode: { short: "f", value: "NAME", help: "such as latin1, windows-1252 or utf-16le (utf-8)" },
    toCode: { short: "t", value: "NAME", help: "(utf-8); ascii//TRANSLIT turns é into e" },
    c: { short: "c", help: "drop what cannot be converted, as NAME//IGNORE does" },
    output: { short: "o", value: "FILE" },
    silent: { short: "s" },
  },
  async run({ options, operands, io }) {
    const [from, to] = [encodingOf(options.fromCode), encodingOf(options.toCode)];
    const fit = fitter(codecName(to), /\/TRANSLIT/i.test(options.toCode ?? ""));
    const drops = options.c || /[/,]IGNORE/i.test(options.toCode ?? "");
    const encoder = codecs.getEncoder(codecName(to));
    // With -o, the file may also be the input.
    let kept = "";
    const write = async (text: string): Promise<void> => {
      const bytes = fromBytes(encoder.write(text) ?? new Uint8Array());
      if (options.output === undefined) return io.print(bytes);
      io.budget.checkSize(kept.length + bytes.length);
      kept += bytes;
    };
    const status = await io.eachInput(operands, async (input) => {
      for await (const text of decoded(io, input, codecName(from))) {
        let fault: string | undefined;
        const fitted = text.replace(/[^\0-\x7f]/gu, (char) => {
          const spelling = fit(char);
          if (spelling === undefined && !drops) fault ??= char;
          return spelling ?? (drops ? "" : badByte);
        });
        await write(fault ? fitted.slice(0, fitted.search(/\p{Cs}/u)) : fitted);
        if (fault) throw unconvertible(fault, from, to);
      }
    });
    if (options.output !== undefined) await io.openOutput(options.output).write(kept, io.budget);
    return status;
  },
});

function encodingOf(spec = ""): string {
  const name = spec.replace(/\/\/.*/, "").toLowerCase() || "utf-8";
  if (/^(base64|hex)$/.test(name) || !codecs.encodingExists(name))
    throw new ShellError(`unknown encoding ${preview(spec)}`);
  return name;
}

/** The library follows the web, where both ASCII and Latin-1 mean windows-1252. */
function codecName(encoding: string): string {
  if (/^(us-?)?ascii$/.test(encoding)) return "cp20127";
  return /^(latin-?1|l1|iso[-_]?8859-?1)$/.test(encoding) ? "cp28591" : encoding;
}

async function* decoded(io: Context, input: Input, encoding: string): AsyncGenerator<string> {
  if (/^utf-?8$/.test(encoding)) return yield* characterChunks(io, input);
  const decoder = codecs.getDecoder(encoding, { stripBOM: /^utf-?(16|32)$/.test(encoding) });
  const marked = (text = ""): string => text.replaceAll("\ufffd", badByte);
  for await (const chunk of io.chunks(input)) yield marked(decoder.write(toBytes(chunk)));
  yield marked(decoder.end());
}

/** Gives the text to write for a character, or nothing if the encoding has no place for it. */
function fitter(encoding: string, transliterates: boolean): (char: string) => string | undefined {
  const known = new LRUCache<string, string | false>({ max: 10_000 });
  const fits = (text: string): boolean => codecs.decode(codecs.encode(`.${text}`, encoding), encoding) === `.${text}`;
  const spell = (char: string): string | undefined => {
    if (char === "\ufffd" ? encoding.startsWith("utf") : fits(char)) return char;
    if (!transliterates) return undefined;
    const plain = spellings.get(char) ?? char.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
    return plain !== char && fits(plain) ? plain : "?";
  };
  return (char) => {
    if (!char.isWellFormed()) return undefined;
    if (!known.has(char)) known.set(char, spell(char) ?? false);
    const text = known.get(char);
    return text === false ? undefined : text;
  };
}

function unconvertible(char: string, from: string, to: string): ShellError {
  return char.isWellFormed()
    ? new ShellError(`${preview(char)} is not in ${to}`, {
        hint: `The output stops there. Add -c, or use ${to}//TRANSLIT.`,
      })
    : new ShellError(`the input is not valid ${from}`, { hint: "The output stops there. Check -f, or add -c." });
}
