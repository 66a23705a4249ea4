import { fstatSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { sourceFlags, usage } from "./flags.js";
import { configFor, withSession } from "./open.js";

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: sourceFlags });
  if (values.help) {
    process.stdout.write(usage);
    return 0;
  }
  const config = await configFor(values);
  if (config.audit?.file && isStdout(config.audit.file)) {
    throw new Error("audit.file: that is stdout, which carries the protocol. Name another file.");
  }
  return withSession(config, async (session) => {
    // Loaded here, so that the sources start meanwhile.
    const { serveOverStdio } = await import("../gateway/stdio.js");
    await serveOverStdio(session);
    return 0;
  });
}

function isStdout(path: string): boolean {
  const [file, stdout] = [statSync(path, { throwIfNoEntry: false }), fstatSync(1)];
  return file?.dev === stdout.dev && file.ino === stdout.ino;
}
