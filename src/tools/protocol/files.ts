export interface FileInfo {
  name: string;
  type: "file" | "directory" | "symlink" | "device";
  /** In bytes; 0 for anything but a file. */
  size: number;
  modified: Date;
}

/**
 * A session's files, with its mounts. Relative paths start at `/home/workspace`, or, for a tool or command that a
 * script runs, where the script is. A path's error has a `code`, such as `ENOENT`.
 */
export interface Files {
  /** Bytes that are not UTF-8 become U+FFFD. */
  readText(path: string): Promise<string>;
  readBytes(path: string): Promise<Uint8Array>;
  /** Replaces the file in one step, and makes any missing directories. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  list(directory?: string): Promise<FileInfo[]>;
  remove(path: string, options?: { recursive?: boolean }): Promise<void>;
}
