import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import { atMost } from "../../bash/runtime/waiting.js";
import { methodNotFound } from "../protocol/errors.js";

const subjects = ["tools", "prompts", "resources"] as const;
export type ListSubject = (typeof subjects)[number];

const byMethod = new Map(subjects.map((subject) => [`notifications/${subject}/list_changed`, subject]));
const shortestPauseMs = 250;
const longestPauseMs = 30_000;

/** The list whose change a notification announces. */
export function subjectOf(method: string): ListSubject | undefined {
  return byMethod.get(method);
}

/** In the newer protocol, changes come only on a subscription. Proxies and restarts end it, so it is opened again. */
export async function subscribe(
  client: Client,
  onChange: (subject: ListSubject) => void,
  signal: AbortSignal,
): Promise<void> {
  const changing = subjects.filter((subject) => client.getServerCapabilities()?.[subject]?.listChanged);
  if (changing.length === 0) return;
  const filter = Object.fromEntries(changing.map((subject) => [`${subject}ListChanged`, true]));
  const first = client.listen(filter, { signal });

  const keepOpen = async (): Promise<void> => {
    for (let opening = first, pauseMs = 0; ; opening = client.listen(filter, { signal })) {
      const began = Date.now();
      try {
        const { closed } = await opening;
        // Whatever changed in the gap was not announced.
        if (opening !== first) changing.forEach(onChange);
        await closed;
      } catch (error) {
        if ((error as { code?: unknown }).code === methodNotFound) return;
      }
      const lasted = Date.now() - began > longestPauseMs;
      pauseMs = lasted ? shortestPauseMs : Math.min(pauseMs * 2 || shortestPauseMs, longestPauseMs);
      await sleep(pauseMs, undefined, { signal, ref: false });
    }
  };
  // It ends by throwing, when the connection closes.
  keepOpen().catch(() => {});
  await atMost(1000, first);
}
