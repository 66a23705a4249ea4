// What Linux says of another process.
import { readdirSync, readFileSync } from "node:fs";

export function statsOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string) => Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)[1]);
  return {
    residentMb: Math.round(field("VmRSS") / 1024),
    peakMb: Math.round(field("VmHWM") / 1024),
    threads: field("Threads"),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
  };
}

/** The time that its main thread has run. */
export const busyMs = (pid: number) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
