import { parseArgs } from "node:util";
import { logOut } from "../../tools/sources/login.js";
import { loginFlags, sourceWithLogin } from "./login.js";
import { print } from "./this-process.js";

const usage = `Signs out of a remote source.

Usage: mcpsh logout SOURCE [--config FILE]
       mcpsh logout --url URL
`;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: loginFlags, allowPositionals: true });
  if (values.help) return print(usage);
  const { name, server } = await sourceWithLogin("logout", positionals, values);
  const reports = {
    none: `Not signed in to ${name}.`,
    deleted: `Signed out of ${name}. Its tokens are deleted here, but the server did not revoke them.`,
    revoked: `Signed out of ${name}. Its tokens are deleted and revoked.`,
  };
  return print(`${reports[await logOut(server)]}\n`);
}
