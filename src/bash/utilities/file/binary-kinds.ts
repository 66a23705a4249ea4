import { fromByteString } from "../../text/text.js";
import { strftime } from "../date/strftime.js";

export interface Kind {
  description: string;
  /** The media type. */
  type: string;
  /** Only text has one. */
  encoding?: string;
}

/** `text` has a character for each byte. */
interface Sample {
  bytes: Buffer;
  text: string;
  isWhole: boolean;
}

const office = "application/vnd.openxmlformats-officedocument";
const pngColours: Record<number, string> = {
  0: " grayscale",
  2: "/color RGB",
  3: " colormap",
  4: " gray+alpha",
  6: "/color RGBA",
};

/** The first that fits the start of the data is its kind. */
const kinds: [magic: RegExp, type: string, description: string | ((sample: Sample) => string)][] = [
  [/^\x1f\x8b.{8}/s, "application/gzip", gzip],
  [
    /^PK\x03\x04.*(\[Content_Types\]\.xml|_rels\/).*PK\x03\x04.{26}xl\//s,
    `${office}.spreadsheetml.sheet`,
    "Microsoft Excel 2007+",
  ],
  [
    /^PK\x03\x04.*(\[Content_Types\]\.xml|_rels\/).*PK\x03\x04.{26}word\//s,
    `${office}.wordprocessingml.document`,
    "Microsoft Word 2007+",
  ],
  [
    /^PK\x03\x04.*(\[Content_Types\]\.xml|_rels\/).*PK\x03\x04.{26}ppt\//s,
    `${office}.presentationml.presentation`,
    "Microsoft PowerPoint 2007+",
  ],
  [
    /^PK\x03\x04.{6}/s,
    "application/zip",
    ({ bytes }) =>
      `Zip archive data, at least v${((bytes[4] as number) / 10).toFixed(1)} to extract, compression method=${bytes[8] ? "deflate" : "store"}`,
  ],
  [/^PK\x05\x06/, "application/zip", "Zip archive data (empty)"],
  [/^.{257}ustar {2}\0/s, "application/x-tar", "POSIX tar archive (GNU)"],
  [/^.{257}ustar\0/s, "application/x-tar", "POSIX tar archive"],
  [/^SQLite format 3\0.{84}/s, "application/vnd.sqlite3", sqlite],
  [
    /^\x89PNG\r\n\x1a\n.{21}/s,
    "image/png",
    ({ bytes }) =>
      `PNG image data, ${bytes.readUInt32BE(16)} x ${bytes.readUInt32BE(20)}, ${bytes[24]}-bit${pngColours[bytes[25] as number] ?? ""}, ${bytes[28] ? "" : "non-"}interlaced`,
  ],
  [/^\xff\xd8\xff/, "image/jpeg", jpeg],
  [
    /^GIF8[79]a.{4}/s,
    "image/gif",
    ({ bytes, text }) =>
      `GIF image data, version ${text.slice(3, 6)}, ${bytes.readUInt16LE(6)} x ${bytes.readUInt16LE(8)}`,
  ],
  [/^RIFF.{4}WEBP/s, "image/webp", "RIFF (little-endian) data, Web/P image"],
  [/^RIFF.{4}WAVE/s, "audio/x-wav", "RIFF (little-endian) data, WAVE audio"],
  [/^(II\*\0|MM\0\*)/, "image/tiff", "TIFF image data"],
  [/^BM.{4}\0{4}/s, "image/bmp", "PC bitmap"],
  [/^%PDF-\d\.\d/, "application/pdf", ({ text }) => `PDF document, version ${text.slice(5, 8)}`],
  [/^ID3[\x02-\x04]/, "audio/mpeg", "Audio file with ID3"],
  [/^OggS\0/, "audio/ogg", "Ogg data"],
  [/^\0.{3}ftyp/s, "video/mp4", "ISO Media"],
  [/^BZh\d1AY/, "application/x-bzip2", ({ text }) => `bzip2 compressed data, block size = ${text[3]}00k`],
  [/^\xfd7zXZ\0/, "application/x-xz", "XZ compressed data"],
  [/^\x28\xb5\x2f\xfd/, "application/zstd", "Zstandard compressed data"],
  [/^7z\xbc\xaf\x27\x1c/, "application/x-7z-compressed", "7-zip archive data"],
  [/^PAR1[\0-\x1f]/, "application/vnd.apache.parquet", "Apache Parquet"],
  [/^\xd0\xcf\x11\xe0/, "application/x-ole-storage", "Composite Document File V2 Document"],
  [/^\x7fELF/, "application/x-executable", "ELF executable"],
  [/^\0asm/, "application/wasm", "WebAssembly (wasm) binary module"],
];

export function binaryKind(bytes: Buffer, isWhole: boolean): Kind | undefined {
  const text = bytes.toString("latin1", 0, 8 * 1024);
  const [, type, describe] = kinds.find(([magic]) => magic.test(text)) ?? [];
  if (!type || !describe) return undefined;
  return { type, description: typeof describe === "string" ? describe : describe({ bytes, text, isWhole }) };
}

function gzip({ bytes, text, isWhole }: Sample): string {
  const hasOnlyName = bytes[3] === 8;
  const time = bytes.readUInt32LE(4);
  const parts = [
    "gzip compressed data",
    hasOnlyName && `was ${JSON.stringify(fromByteString(text.slice(10, text.indexOf("\0", 10))))}`,
    time > 0 && `last modified: ${strftime("%a %b %e %T %Y", time * 1000, undefined)}`,
    bytes[8] === 2 && "max compression",
    bytes[8] === 4 && "max speed",
    bytes[9] === 3 && "from Unix",
    isWhole && `original size modulo 2^32 ${bytes.readUInt32LE(bytes.length - 4)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function sqlite({ bytes }: Sample): string {
  const [version, counter, pages, cookie = 0, schema, validFor] = [96, 24, 28, 40, 44, 92].map((at) =>
    bytes.readUInt32BE(at),
  );
  return (
    `SQLite 3.x database, last written using SQLite version ${version}, file counter ${counter}, database pages ${pages}, ` +
    `cookie 0x${cookie.toString(16)}, schema ${schema}, UTF-${bytes[59] === 1 ? 8 : 16}, version-valid-for ${validFor}`
  );
}

/** The size is in the segment that starts the frame. */
function jpeg({ bytes }: Sample): string {
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    if ([0xc0, 0xc1, 0xc2].includes(bytes[at + 1] as number)) {
      return `JPEG image data, ${bytes.readUInt16BE(at + 7)}x${bytes.readUInt16BE(at + 5)}`;
    }
  }
  return "JPEG image data";
}
