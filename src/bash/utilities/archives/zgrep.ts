import type { Command } from "../../command/command.js";
import { defineGrep } from "../grep/grep.js";
import { expandedInput } from "./streams.js";

export const zgrep: Command = defineGrep("zgrep", "basic", "grep, in files that may be compressed", expandedInput);
