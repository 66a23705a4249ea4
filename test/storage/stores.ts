import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

const serverUrl = process.env.MCPSH_TEST_POSTGRES;
export const needsPostgres = { skip: !serverUrl && "MCPSH_TEST_POSTGRES holds no URL" };

export async function sql(url: string, text: string, ...values: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

const root = mkdtempSync(join(tmpdir(), "mcpsh-store-"));
const schemas: string[] = [];
process.on("exit", () => rmSync(root, { recursive: true, force: true }));
process.once("beforeExit", () => schemas.length > 0 && sql(serverUrl, `drop schema ${schemas.join()} cascade`));

export const newFolder = () => mkdtempSync(join(root, "folder-"));

/** The URL of an empty schema. */
export async function newDatabase() {
  const schema = `test_${crypto.randomUUID().slice(0, 8)}`;
  await sql(serverUrl, `create schema ${schema}`);
  schemas.push(schema);
  const url = new URL(serverUrl);
  url.searchParams.set("options", `-c search_path=${schema}`);
  return url.href;
}

export const storeKinds = [
  { kind: "folder", options: {}, create: async () => newFolder() },
  { kind: "postgres", options: needsPostgres, create: newDatabase },
];

/** What PostgreSQL ends each answer with. */
const readyForQuery = Buffer.from("Z\0\0\0\x05", "latin1");

/** A way to the database that counts its answers, and can lose one or be cut. */
export async function cuttable(url: string) {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  let isCut = false;
  let loss: { at: number; staysDown: boolean } | undefined;
  const proxy = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(target.port), target.hostname);
    near.pipe(far).on("data", (data: Buffer) => {
      if (!data.includes(readyForQuery) || ++self.answers !== loss?.at) return near.write(data);
      if (loss.staysDown) self.cut();
      near.destroy();
    });
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay().unref());
      socket.on("error", () => {}).on("close", () => (socket === near ? far : near).end());
    }
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const self = {
    url: Object.assign(new URL(url), { port: (proxy.address() as AddressInfo).port }).href,
    answers: 0,
    /** The database does what the nth request from now asks, and its answer never arrives. */
    loseAnswer(n: number, staysDown = false) {
      self.answers = 0;
      loss = { at: n, staysDown };
    },
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
      loss = undefined;
    },
  };
  return self;
}
