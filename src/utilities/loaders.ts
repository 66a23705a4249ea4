import type { Command } from "../command/command.js";

export const loaders: Readonly<Record<string, () => Promise<Command>>> = {
  echo: async () => (await import("./echo.js")).echo,
  printf: async () => (await import("./printf.js")).printf,
  sleep: async () => (await import("./sleep.js")).sleep,
};
