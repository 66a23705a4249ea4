import type { Command } from "../../command/command.js";
import { Stop } from "../../runtime/errors.js";
import { inPackage } from "../../runtime/package-files.js";
import { compileWasm } from "../../runtime/wasm.js";
import { offload } from "../../runtime/workers.js";
import { parseArguments } from "./arguments.js";
import type { SqliteRequest, SqliteTask } from "./protocol.js";
import { RequestServer } from "./request-server.js";

const summary = "Query tables, CSV and JSON with SQL (the real SQLite 3.53)";

const helpPage = `Usage: sqlite3 [OPTION]... [DATABASE|:memory: [SQL|.COMMAND]...]
${summary}
Without SQL it reads stdin.
  -json -csv -tabs -table -markdown -column -box -line -list -quote -html  output mode
  -header, -noheader, -separator TEXT, -newline TEXT, -nullvalue TEXT
  -cmd COMMAND  run this first; -init FILE, -bail, -echo, -readonly
Dot commands, one an argument or line:
  .import [--csv] [--skip N] [--colsep C] FILE TABLE  a new table has TEXT columns: use CAST(x AS REAL)
  .tables .schema .indexes .dump .databases .mode .headers .separator .nullvalue .width
  .output .once .read .print .parameter .open .backup .changes .timeout .bail .echo .shell .quit
CSV:  sqlite3 -json :memory: '.import --csv a.csv a' 'select * from a'
JSON: TOOL | sqlite3 :memory: "select value->>'id' from json_each(readfile('/dev/stdin'))"
`;

export function loadSqlite(): Command {
  const module = compileWasm(inPackage("dist/sqlite3.wasm"), 2e8);
  return {
    name: "sqlite3",
    summary,
    help: () => helpPage,
    async run(args, io) {
      const invocation = parseArguments(args);
      if (!invocation) {
        await io.print(helpPage);
        return 0;
      }
      const server = new RequestServer(io);
      const timeZone = io.process.getEnv("TZ");
      const task: SqliteTask = {
        module,
        invocation,
        timeZone,
        maxValueSize: io.budget.limits.valueSize,
        reply: server.reply,
      };
      try {
        const answer = (request: SqliteRequest): Promise<void> => server.answer(request);
        return await offload<number, SqliteRequest>("bash/utilities/sqlite3/sqlite3", task, io.budget, answer);
      } catch (error) {
        if (error instanceof Stop) await server.warnOfUnsavedChanges();
        throw error;
      } finally {
        server.unlockAll();
      }
    },
  };
}
