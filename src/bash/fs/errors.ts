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
  // The rest arise only in mounts. Advice is part of the reason, since many commands print that alone.
  EROFS: 'Read-only file system (write outside the mount, or have it mounted with :rw or "writable": true)',
  EACCES: "Permission denied",
  EBUSY: "Device or resource busy",
  EXDEV: "Invalid cross-device link",
  ENOSPC: "No space left on device",
  EDQUOT: "Disk quota exceeded",
  EMFILE: "Too many open files",
  EFBIG: "File too large (limits.valueSize to hold whole, limits.storageSize to write)",
  ENOTSUP: "Operation not supported (a pipe, socket or device of the host)",
  ESTALE: "Replaced on the host while it was in use",
  ELINKOUT: "Operation not permitted (a link in a mount must point inside it, without ..)",
  EIO: "Input/output error",
} as const;

type FileErrorCode = keyof typeof reasons;

export function isFileErrorCode(code: string | undefined): code is FileErrorCode {
  return code !== undefined && Object.hasOwn(reasons, code);
}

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
