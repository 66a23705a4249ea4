import { ShellError } from "../runtime/errors.js";

const reasons = {
  ENOENT: "No such file or directory",
  ENOTDIR: "Not a directory",
  EISDIR: "Is a directory",
  EEXIST: "File exists",
  ENOTEMPTY: "Directory not empty",
  EINVAL: "Invalid argument",
  ELOOP: "Too many levels of symbolic links",
  ENAMETOOLONG: "File name too long",
  EPERM: "Operation not permitted",
  EBADF: "Bad file descriptor",
} as const;

type FileErrorCode = keyof typeof reasons;

export class FileError extends ShellError {
  readonly code: FileErrorCode;
  /** The message without the path, for commands that word it their own way. */
  readonly reason: string;

  constructor(code: FileErrorCode, path: string) {
    super(`${path.length > 200 ? `${path.slice(0, 200)}…` : path}: ${reasons[code]}`);
    this.code = code;
    this.reason = reasons[code];
  }
}
