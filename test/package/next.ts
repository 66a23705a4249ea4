import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { emptyFolder, env, run } from "./project.js";

export const nextPackages = ["next@16.5.3", "react@19.3.1", "react-dom@19.3.1"];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Builds the app, moves it away from the project, and gives what its route answers. */
export async function askStandalone(project, config, ...flags) {
  rmSync(join(project, ".next"), { recursive: true, force: true });
  writeFileSync(
    join(project, "next.config.js"),
    `export default ${JSON.stringify({ output: "standalone", ...config })}`,
  );
  await run(project, "node_modules/.bin/next", "build", ...flags);
  const cwd = join(emptyFolder(), "app");
  renameSync(join(project, ".next/standalone"), cwd);

  const PORT = await freePort();
  const options = { cwd, env: { ...env, PORT, HOSTNAME: "127.0.0.1" }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(process.execPath, ["server.js"], options);
  try {
    // Its first words come once it listens.
    await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    return await (await fetch(`http://127.0.0.1:${PORT}/work`)).json();
  } finally {
    server.kill("SIGKILL");
  }
}
