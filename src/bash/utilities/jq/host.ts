/** One call of jq. */
export interface JqInvocation {
  args: readonly string[];
  /** `NAME=value` */
  env: readonly string[];
  cwd: string;
}

/**
 * All that jq can see outside itself. A call may be cut off and run again from its start, so questions
 * are numbered, and the same question always gets the same answer. A method throws to cut the call off.
 */
export interface JqHost {
  /** Gives the mode, or minus an errno. */
  stat(path: string): number;
  /** Opens the path under a descriptor that this call has not used before. Gives 0, or minus an errno. */
  open(descriptor: number, path: string): number;
  /** A descriptor's chunks in turn, and at the end an empty one. */
  read(descriptor: number, index: number): Uint8Array;
  now(index: number): number;
  /** Asks to have this many bytes of heap in all. */
  reserve(size: number): void;
  /** Called every so often while jq computes, and with `long` before a step that cannot pause and may take a while. */
  pause(long: boolean): void;
  /** Says that there is new output. If a `JqOutput` is full, it must be emptied. */
  wrote(full: boolean): void;
}

/** WASI's numbers, which this build uses. */
export const errno = {
  EBADF: 8,
  EINVAL: 28,
  EISDIR: 31,
  ELOOP: 32,
  ENAMETOOLONG: 37,
  ENOENT: 44,
  ENOSYS: 52,
  ENOTDIR: 54,
  ENOTTY: 59,
  ERANGE: 68,
  ESPIPE: 70,
} as const;

export const fileMode = 0o100644;
export const directoryMode = 0o040755;

/** The most that a chunk of input or a piece of output holds. */
export const chunkBytes = 1024 * 1024;
