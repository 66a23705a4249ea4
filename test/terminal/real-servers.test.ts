import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";
import pg from "pg";
import { until } from "../e2e/harness.js";
import { place } from "./place.js";
import { fromNpm, needDebian } from "./programs.js";

const bin = fromNpm("terminal-servers", ["@playwright/mcp@0.0.88", "mcp-postgres-full-access@0.3.0"]);
const database = process.env.MCPSH_TEST_POSTGRES;

const form = `<title>Guest book</title><input aria-label=Name id=guest>
<button onclick="document.title = 'Signed by ' + guest.value">Sign</button>`;

describe("from bash, over several runs", { concurrency: 2 }, () => {
  test("a browser keeps its page, and its screenshot reaches the host", { skip: needDebian("chromium") }, async (t) => {
    const site = createServer((_, response) => response.setHeader("content-type", "text/html").end(form));
    await once(site.listen(0, "127.0.0.1"), "listening");
    t.after(() => site.close());
    const { out, folder } = place(t, {}, { MCPSH_SESSION: "web" });
    const page = await out(`set -e
      # The browser can find no host but this one.
      echo '{"browser": {"launchOptions": {"args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}}}' >browser.json
      mcpsh add browser -- '${bin}/playwright-mcp' --config browser.json --headless --isolated --no-sandbox \\
        --executable-path "$(command -v chromium)" >/dev/null
      mcpsh call browser_navigate --url http://127.0.0.1:${site.address().port}/ >/dev/null
      mcpsh -c 'browser_snapshot >page; ref() { grep "$1" page | grep -oP "ref=\\K\\w+"; }'
      mcpsh -c 'browser_type --target "$(ref textbox)" --text "$1"' _ "Ana O'Neil" >/dev/null
      mcpsh -c 'browser_click --target "$(ref button)"' >/dev/null
      mcpsh call browser_snapshot
      mcpsh call browser_take_screenshot >/dev/null 2>&1
      mcpsh -c 'cat .out/image-1.png' >shot.png`);
    assert.match(page, /Signed by Ana O'Neil/);
    assert.equal(readFileSync(join(folder, "shot.png")).toString("latin1", 1, 4), "PNG");
  });

  test("a transaction stays open until its commit", {
    skip: !database && "MCPSH_TEST_POSTGRES is not set",
  }, async (t) => {
    const observer = new pg.Client(database);
    await observer.connect();
    t.after(() => observer.end());
    await observer.query("create table guests (name text)");
    const guests = async () => (await observer.query("select name from guests")).rows.map(({ name }) => name);
    const db = {
      command: join(bin, "mcp-postgres-full-access"),
      args: ["${DATABASE}"],
      env: { TRANSACTION_TIMEOUT_MS: "600000" },
    };
    const { out } = place(t, { mcpServers: { db } }, { MCPSH_SESSION: "db", DATABASE: database });
    const begin = (name) =>
      out(
        `mcpsh -c 'tx=$(execute_dml_ddl_dcl_tcl --sql "$1" | grep -oP -m1 "transaction_id\\": \\"\\K[^\\"]+")' _ "insert into guests values ('${name}')"`,
      );

    await begin("Ana");
    assert.deepEqual(await guests(), []);
    await out(`mcpsh -c 'execute_commit "$tx"'`);
    assert.deepEqual(await guests(), ["Ana"]);

    await begin("Bo");
    await out("mcpsh sessions stop db");
    await until(
      async () =>
        (await observer.query("select from pg_stat_activity where state = 'idle in transaction'")).rowCount === 0,
    );
    assert.deepEqual(await guests(), ["Ana"]);
  });
});
