import type { Command } from "../../command/command.js";
import { controlBuiltins } from "./control.js";
import { declarationBuiltins } from "./declare.js";
import { directoryBuiltins } from "./directories.js";
import { getopts } from "./getopts.js";
import { jobBuiltins } from "./job-control.js";
import { lookupBuiltins } from "./lookup.js";
import { printf } from "./printf.js";
import { readingBuiltins } from "./read.js";
import { settingBuiltins } from "./settings.js";
import { shellBuiltins } from "./shells.js";
import { signalBuiltins } from "./signals.js";
import { testBuiltins } from "./test.js";

export const builtins: ReadonlyMap<string, Command> = new Map(
  [
    ...controlBuiltins,
    ...declarationBuiltins,
    ...directoryBuiltins,
    ...jobBuiltins,
    ...lookupBuiltins,
    ...readingBuiltins,
    ...settingBuiltins,
    ...shellBuiltins,
    ...signalBuiltins,
    ...testBuiltins,
    getopts,
    printf,
  ].map((command) => [command.name, command]),
);
