import { baseName, joinPath } from "../../fs/paths.js";
import type { WalkEntry } from "../../fs/walk.js";
import { decodeEscapes } from "../../text/escapes.js";
import { strftime } from "../date/strftime.js";
import { checkFormat, fieldStyle, padField } from "../shared/files/fields.js";
import { diskUsageOf, inodeOf, linkCountOf, owner, sizeOf } from "../shared/files/metadata.js";
import { modeText } from "../shared/files/mode.js";
import { badUsage } from "../shared/operands.js";
import type { FindSearch } from "./search.js";
import { typeLetters } from "./tests.js";

type Field = (entry: WalkEntry, search: FindSearch) => string | number;

function timeField(format: string): Field {
  return ({ node }, { io }) => strftime(format, node.mtime, io.process.getEnv("TZ"));
}

const fullTime = timeField("%a %b %e %T.%N0 %Y");

const fields: Record<string, Field> = {
  a: fullTime,
  b: ({ node }) => diskUsageOf(node) / 512,
  c: fullTime,
  d: ({ depth }) => depth,
  f: ({ path }) => baseName(path) + (/[^/]\/$/.test(path) ? "/" : ""),
  g: () => owner.name,
  G: () => owner.id,
  h: ({ path }) => (path.slice(0, -1).includes("/") ? path.slice(0, path.lastIndexOf("/", path.length - 2)) : "."),
  H: (_, { start }) => start,
  i: ({ node }) => inodeOf(node),
  k: ({ node }) => diskUsageOf(node) / 1024,
  l: ({ node }) => (node.type === "symlink" ? node.target : ""),
  m: ({ node }) => node.mode.toString(8),
  M: ({ node }) => modeText(node),
  n: ({ node }) => linkCountOf(node),
  p: ({ path }) => path,
  P: ({ path }, { start }) => path.slice(joinPath(start, "").length),
  s: ({ node }) => sizeOf(node),
  t: fullTime,
  u: () => owner.name,
  U: () => owner.id,
  y: ({ node }) => typeLetters[node.type],
  Y: ({ path }, { io }) => {
    const target = io.fs.find(path, io.cwd);
    return target ? typeLetters[target.type] : "N";
  },
  "%": () => "%",
};

/** find adds ten digits of fraction to seconds. */
const timeFormats: Record<string, string> = { "@": "%s.%N0", S: "%S.%N0", T: "%T.%N0", X: "%T.%N0", "+": "%F+%T.%N0" };

const piece = new RegExp(`%${fieldStyle}([ACT].|.?)|[^%]+`, "gs");

/** Compiles the format of `-printf`. */
export function compileFormat(format: string, search: FindSearch): (entry: WalkEntry) => string {
  checkFormat(format);
  const parts = [...format.matchAll(piece)].map(([text, flags = "", width, precision, key]) => {
    if (key === undefined) {
      const literal = decodeEscapes(text, "format").text;
      return (): string => literal;
    }
    const [, timeLetter] = key;
    const field = timeLetter ? timeField(timeFormats[timeLetter] ?? `%${timeLetter}`) : fields[key];
    if (!field) throw badUsage(`unsupported directive %${key} in -printf`, "See find --help.");
    const prefix = key === "m" && flags.includes("#") ? "0" : "";
    const isNumber = key === "d" || key === "m";
    const length = isNumber ? Infinity : Number(precision ?? Infinity);
    return (entry: WalkEntry): string =>
      padField(`${prefix}${field(entry, search)}`.slice(0, length), flags, width, isNumber);
  });
  return (entry) => parts.map((part) => part(entry)).join("");
}
