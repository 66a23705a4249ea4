import { appendFileSync } from "node:fs";
import { messageOf } from "../../bash/runtime/errors.js";
import type { AuditEvent, Trail } from "./control.js";

/** Each line is on disk before its call is answered. The file is opened anew each time, so that it can be rotated. */
export function openTrail(
  file: string | undefined,
  listeners: readonly ((event: AuditEvent) => void)[],
  warn: (message: string) => void,
): Trail {
  const append = (text: string): void => {
    if (file) appendFileSync(file, text, { mode: 0o600 });
  };
  try {
    append("");
  } catch (error) {
    throw new Error(`audit.file: ${messageOf(error)}. Name a file in a folder that exists and can be written.`);
  }
  // The call has happened by now, so a fault here must not turn its result into a failure.
  const deliver = async (send: () => unknown): Promise<void> => {
    try {
      await send();
    } catch (error) {
      warn(`an audit event was lost: ${messageOf(error)}`);
    }
  };
  return (caller, details) => {
    const event: AuditEvent = {
      version: 1,
      time: new Date().toISOString(),
      caller: caller?.subject ?? null,
      ...details,
    };
    void deliver(() => append(`${JSON.stringify(event)}\n`));
    for (const listener of listeners) void deliver(() => listener(event));
  };
}
