import type { Command } from "../command/command.js";

export const loaders: Readonly<Record<string, () => Promise<Command>>> = {
  cat: async () => (await import("./cat.js")).cat,
  cut: async () => (await import("./cut.js")).cut,
  echo: async () => (await import("./echo.js")).echo,
  head: async () => (await import("./head.js")).head,
  jq: async () => (await import("./jq/jq.js")).loadJq(),
  printf: async () => (await import("./printf.js")).printf,
  sleep: async () => (await import("./sleep.js")).sleep,
  sort: async () => (await import("./sort/sort.js")).sort,
  tail: async () => (await import("./tail.js")).tail,
  tee: async () => (await import("./tee.js")).tee,
  tr: async () => (await import("./tr.js")).tr,
  uniq: async () => (await import("./uniq.js")).uniq,
  wc: async () => (await import("./wc.js")).wc,
  yes: async () => (await import("./yes.js")).yes,
};
