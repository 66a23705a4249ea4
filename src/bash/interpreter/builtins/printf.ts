import type { Command } from "../../command/command.js";
import { Context } from "../../command/context.js";
import { Collector } from "../../io/streams.js";
import { UsageError } from "../../runtime/errors.js";
import { after } from "../../runtime/maybe.js";
import { preview } from "../../text/text.js";
import { printf as printing } from "../../utilities/printf.js";
import type { ShellProcess } from "../shell.js";
import { assign } from "../variables/access.js";
import { parseReference } from "../variables/reference.js";

/** The utility, with `-v NAME`, which needs the shell. */
export const printf: Command = {
  ...printing,
  run(args, io) {
    const [flag = ""] = args;
    if (!flag.startsWith("-v")) return printing.run(args, io);
    const sh = io.process as ShellProcess;
    const name = flag === "-v" ? (args[1] ?? "") : flag.slice(2);
    const reference = parseReference(sh, name);
    if (!reference) throw new UsageError(`${preview(name)}: not a valid identifier`);
    const output = new Collector();
    const { descriptors } = sh;
    sh.setDescriptor(1, { output });
    const capturing = new Context(io.name, sh);
    sh.descriptors = descriptors;
    return after(printing.run(args.slice(flag === "-v" ? 2 : 1), capturing), (status) => {
      assign(sh, reference, output.text.split("\0", 1)[0] as string);
      return status;
    });
  },
};
