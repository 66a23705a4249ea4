import { compileJq } from "../../src/bash/utilities/jq/binary.js";
import type { JqHost } from "../../src/bash/utilities/jq/host.js";
import { JqMachine } from "../../src/bash/utilities/jq/machine.js";

/** Our jq without the shell, so that stderr can be compared apart. Its one file is stdin, under any path in /dev. */
export function patchedJq(metered = true) {
  const machine = new JqMachine(compileJq({ metered }));
  return (args: string[], input: string | Uint8Array = "", host: Partial<JqHost> = {}) => {
    const written = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    const drain = () => {
      for (const stream of ["stdout", "stderr"] as const) written[stream].push(Buffer.from(machine[stream].take()));
    };
    const noSuchFile = -44;
    const status = machine.run(
      { args, env: ["HOME=/none"], cwd: "/" },
      {
        stat: () => noSuchFile,
        open: (_, path) => (path.startsWith("/dev/") ? 0 : noSuchFile),
        read: (_, index) => Buffer.from(index === 0 ? input : ""),
        now: Date.now,
        reserve() {},
        pause() {},
        wrote: (full) => full && drain(),
        ...host,
      },
    );
    drain();
    return { stdout: `${Buffer.concat(written.stdout)}`, stderr: `${Buffer.concat(written.stderr)}`, status };
  };
}
