import type { Command } from "../command/command.js";

export const loaders: Readonly<Record<string, () => Promise<Command>>> = {
  sleep: async () => (await import("./sleep.js")).sleep,
};
