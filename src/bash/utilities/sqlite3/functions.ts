import { createHash } from "node:crypto";
import { ShellError } from "../../runtime/errors.js";
import { toBytes } from "../../text/text.js";
import { type Pointer, transient, types } from "./api.js";
import type { Database } from "./database.js";
import type { SqliteHost } from "./host.js";
import type { SqlValue } from "./statement.js";

type Result = string | bigint | Uint8Array | undefined;

const utf8 = 1;
const deterministic = 0x800;
/** Not from a view or trigger, which may have come with a downloaded database. */
const directOnly = 0x80000;
const base64LineLength = 72;

/** The functions that the sqlite3 program adds to the library's. A NULL argument gives NULL. */
export function defineFunctions(database: Database): void {
  const { engine } = database;
  const { api, host } = engine;
  const define = (
    name: string,
    count: number,
    flags: number,
    work: (first: SqlValue, second: SqlValue) => Result,
  ): void => {
    const call = (context: Pointer, _count: number, list: Pointer): void => {
      const args = Array.from({ length: count }, (_, index): SqlValue => {
        const value = engine.int(list + 4 * index);
        return { type: api.value_type(value), text: engine.text(api.value_text(value), api.value_bytes(value)) };
      });
      if (args.some(({ type }) => type === types.null)) return;
      try {
        const result = work(args[0] as SqlValue, args[1] as SqlValue);
        if (typeof result === "bigint") api.result_int64(context, result);
        else if (result !== undefined) {
          const bytes = typeof result === "string" ? toBytes(result) : result;
          (bytes === result ? api.result_blob : api.result_text)(
            context,
            engine.borrow(bytes),
            bytes.length,
            transient,
          );
        }
      } catch (error) {
        if (!(error instanceof ShellError || error instanceof SyntaxError)) throw error;
        api.result_error(context, engine.borrow(`${name}: ${error.message}`), -1);
      }
    };
    api.create_function(
      database.pointer,
      engine.borrow(name),
      count,
      utf8 | flags,
      0,
      engine.callback("viii", call),
      0,
      0,
    );
  };
  // In a join this is called for each row of the other table, and a pipe can be read only once.
  const pipes = new Map<string, Uint8Array>();
  define("readfile", 1, directOnly, ({ text: path }) => {
    const bytes = pipes.get(path) ?? readFile(host, path);
    if ((path === "-" || path.startsWith("/dev/")) && !pipes.has(path)) {
      host.hold(bytes.length);
      pipes.set(path, bytes);
    }
    return bytes;
  });
  define("writefile", 2, directOnly, (path, content) => {
    const bytes = toBytes(content.text);
    host.replace(path.text, bytes);
    return BigInt(bytes.length);
  });
  define("regexp", 2, deterministic, matcher(""));
  define("regexpi", 2, deterministic, matcher("i"));
  define("base64", 1, deterministic, ({ type, text }) =>
    type === types.blob
      ? toBytes(text)
          .toString("base64")
          .replace(new RegExp(`.{1,${base64LineLength}}`, "g"), "$&\n")
      : Buffer.from(text, "base64"),
  );
  define("sha1", 1, deterministic, ({ text }) => createHash("sha1").update(toBytes(text)).digest("hex"));
  define("sha3", 1, deterministic, ({ text }) => createHash("sha3-256").update(toBytes(text)).digest());
}

/** sqlite3 gives NULL for a missing file, which `json_each` would turn into no rows. Here it is an error. */
function readFile(host: SqliteHost, path: string): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (const text of host.pieces(host.ask("open", path))) {
    const piece = toBytes(text);
    host.hold(piece.length);
    size += piece.length;
    pieces.push(piece);
  }
  host.hold(-size);
  return Buffer.concat(pieces);
}

/** The worker ends at the deadline, so a pattern that backtracks without end needs no other guard. */
function matcher(flags: string): (pattern: SqlValue, subject: SqlValue) => Result {
  let last: { source: string; regex: RegExp } | undefined;
  return ({ text: source }, subject) => {
    if (last?.source !== source) last = { source, regex: new RegExp(source, `s${flags}`) };
    return last.regex.test(subject.text) ? 1n : 0n;
  };
}
