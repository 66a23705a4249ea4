import type { Input, Output } from "../io/streams.js";
import type { FileNode } from "./nodes.js";

/** How the command that wrote a file ended. */
export type WriteEnding = "done" | "failed" | "stopped";

/** Ends a write to a host file. The file on the host changes only at this point. */
export type CloseFile = (ending: WriteEnding) => void;

export interface Descriptor {
  readonly input?: Input;
  readonly output?: Output;
  /** The regular file behind it, if any. */
  readonly file?: FileNode;
  readonly close?: CloseFile;
}

export type OpenForWriting = Descriptor & { output: Output };

/** Open descriptors by number. A redirection makes a changed copy. */
export type Descriptors = readonly (Descriptor | undefined)[];
