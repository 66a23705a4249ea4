export type Log = (level: "info" | "warn" | "error", event: string, fields?: Record<string, unknown>) => void;

/** One JSON object a line. */
export const logToStderr: Log = (level, event, fields) => {
  // Under load, the lines of one turn of the event loop share a system call.
  if (!process.stderr.writableCorked) {
    process.stderr.cork();
    setImmediate(() => process.stderr.uncork());
  }
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
};
