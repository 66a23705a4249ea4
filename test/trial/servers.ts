// Real servers over seeded data, behind the built library. It needs MCPSH_TEST_POSTGRES, which scripts/postgres.sh sets.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import pg from "pg";
import { createShell } from "../../dist/index.js";
import { makeData } from "./data.ts";
import { fillDatabase, fillFolder, fillRepository, fillWorkbook } from "./fill.ts";
import { startSite } from "./site.ts";

const root = resolve(import.meta.dirname, "../..");
const installed = join(root, ".cache/trial-servers");
const chromium = "/usr/bin/chromium";

function install() {
  const list = join(import.meta.dirname, "packages");
  const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt(join(installed, "node_modules/.package-lock.json")) < changedAt(join(list, "package.json"))) {
    cpSync(list, installed, { recursive: true });
    execSync("npm install --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: installed });
  }
  if (!existsSync(chromium))
    execSync("apt-get update -qq && apt-get install -qq --yes --no-install-recommends chromium");
}

/** A courier's service that is busy the first time or two that some parcels are asked for. */
function courierTool({ parcels }) {
  const attempts = new Map();
  return {
    name: "courier_track_parcel",
    description: "Get the state and weight of a parcel.",
    inputSchema: { type: "object", properties: { trackingCode: { type: "string" } }, required: ["trackingCode"] },
    annotations: { readOnlyHint: true },
    execute({ trackingCode }) {
      const parcel = parcels.find(({ code }) => code === trackingCode);
      if (!parcel) throw new Error("404: no such parcel");
      const attempt = attempts.get(parcel) ?? 0;
      attempts.set(parcel, (attempt + 1) % (parcel.failures + 1));
      if (attempt < parcel.failures) throw new Error("503: the service is busy, try again");
      return { code: parcel.code, state: parcel.state, grams: parcel.grams };
    },
  };
}

export async function startServers(folder, seed) {
  install();
  const { Workbook } = createRequire(join(installed, "package.json"))("exceljs");
  const data = makeData(seed);
  const [docs, repo, scratch] = ["docs", "repo", "browser"].map((name) => join(folder, name));
  const book = join(docs, "library.xlsx");
  const database = process.env.MCPSH_TEST_POSTGRES;
  const db = new pg.Client(database);
  await db.connect();
  await fillDatabase(db, data);
  fillFolder(docs, data);
  await fillWorkbook(new Workbook(), book, data);
  const git = fillRepository(repo, data);
  const site = await startSite(data);
  mkdirSync(scratch);

  const server = (name, args = [], more = {}) => ({
    command: join(installed, "node_modules/.bin", name),
    args,
    ...more,
  });
  const browserFlags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", chromium];
  const mcpServers = {
    postgres: server("mcp-postgres-full-access", [database], { env: { TRANSACTION_TIMEOUT_MS: "120000" } }),
    excel: server("excel-mcp-server"),
    git: server("git-mcp-server", [], { cwd: scratch, env: { MCP_TRANSPORT_TYPE: "stdio", GIT_BASE_DIR: folder } }),
    browser: server("playwright-mcp", [...browserFlags, "--allowed-origins", site.url], { cwd: scratch }),
    files: { command: join(root, "node_modules/.bin/mcp-server-filesystem"), args: [docs, repo] },
  };
  const shell = await createShell({ mcpServers, tools: [courierTool(data)] });
  return {
    shell,
    data,
    places: { docs, repo, book, site: site.url },
    /** What the servers hold now, read without them. */
    state: {
      git,
      suggestions: site.suggestions,
      rows: async (text) => (await db.query({ text, rowMode: "array" })).rows,
      file: (name) => readFileSync(join(docs, name), "utf8"),
      exists: (name) => existsSync(join(docs, name)),
      async sheet(name) {
        const sheet = (await new Workbook().xlsx.readFile(book)).getWorksheet(name);
        return sheet.getSheetValues().flatMap((row) => [row.slice(1)]);
      },
    },
    async close() {
      await shell.close();
      await db.end();
      site.close();
    },
  };
}
