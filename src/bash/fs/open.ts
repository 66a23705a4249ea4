import { discard, type Input, type Output, PulledInput, textInput } from "../io/streams.js";
import type { Budget } from "../runtime/budget.js";
import { fromBytes, pieceSize } from "../text/text.js";
import type { CloseFile, Descriptor, Descriptors, OpenForWriting } from "./descriptor.js";
import { FileError } from "./errors.js";
import type { FileSystem } from "./file-system.js";
import type { DeviceNode, FileNode } from "./nodes.js";

/** What a path is opened against. */
export interface FileScope {
  readonly fs: FileSystem;
  readonly cwd: string;
  readonly descriptors: Descriptors;
  readonly budget: Budget;
  /** Tell a command of each stream that it opens, so that taints follow its data. */
  watchInput?(input: Input): void;
  watchOutput?(output: Output, close: CloseFile | undefined): void;
}

const standardStreams: Partial<Record<DeviceNode["name"], number>> = { stdin: 0, stdout: 1, stderr: 2 };
const deviceChunkSize = 16 * 1024;

/** The descriptor that `/dev/fd/N` names. */
export function descriptorAt({ descriptors }: FileScope, path: string): Descriptor | undefined {
  return path.startsWith("/dev/fd/") ? descriptors[Number(path.slice("/dev/fd/".length))] : undefined;
}

/** `found` saves looking up a file that a walk has just met, which in a mount costs calls to the host. */
export function openForReading(scope: FileScope, path: string, found?: FileNode): Descriptor & { input: Input } {
  const opened = found ? { input: fileInput(found), file: found } : readerAt(scope, path);
  scope.watchInput?.(opened.input);
  return opened;
}

export function openForWriting(scope: FileScope, path: string, append: boolean): OpenForWriting {
  const opened = writerAt(scope, path, append);
  scope.watchOutput?.(opened.output, opened.close);
  return opened;
}

function readerAt(scope: FileScope, path: string): Descriptor & { input: Input } {
  const open = descriptorAt(scope, path);
  if (open) return { input: inputOf(open, path) };
  const node = scope.fs.get(path, scope.cwd);
  if (node.type === "file") return { input: fileInput(node), file: node };
  if (node.type !== "device") throw new FileError("EISDIR", path);
  if (node.name === "host") throw new FileError("ENOTSUP", path);
  const number = standardStreams[node.name];
  if (number !== undefined) return { input: inputOf(scope.descriptors[number], path) };
  if (node.name === "null") return { input: textInput("") };
  return { input: new PulledInput("", node.name === "zero" ? () => "\0".repeat(deviceChunkSize) : randomChunk) };
}

function writerAt(scope: FileScope, path: string, append: boolean): OpenForWriting {
  const { fs, cwd } = scope;
  const open = descriptorAt(scope, path);
  if (open) return { output: outputOf(open, path) };
  const mounted = fs.openMounted?.(path, cwd, append, scope.budget);
  if (mounted) return mounted;
  const node = fs.find(path, cwd);
  if (node?.type === "device") {
    if (node.name === "host") throw new FileError("ENOTSUP", path);
    const number = standardStreams[node.name];
    return { output: number === undefined ? discard : outputOf(scope.descriptors[number], path) };
  }
  const file = node?.type === "file" ? node : fs.openFile(path, cwd);
  if (!append) fs.setContent(file, "");
  if (!append && file.taints) file.taints = undefined;
  let written = 0;
  const write = (text: string, budget: Budget): void => {
    if (append) fs.append(file, text);
    else fs.setContent(file, file.content + text);
    written += text.length;
    budget.passValue(written);
  };
  return { output: { write, origin: file }, file };
}

/** `<>`: reading and writing share one position, and a write replaces what is there. */
export function openForBoth({ fs, cwd }: FileScope, path: string): Descriptor {
  const file = fs.openFile(path, cwd);
  let position = 0;
  const read = (): string | undefined => {
    const text = file.content.slice(position);
    position += text.length;
    return text || undefined;
  };
  const unread = (text: string): void => {
    position -= text.length;
  };
  const write = (text: string): void => {
    fs.setContent(file, file.content.slice(0, position) + text + file.content.slice(position + text.length));
    position += text.length;
  };
  return { input: { read, unread, origin: file }, output: { write, origin: file }, file };
}

export function inputOf(descriptor: Descriptor | undefined, name: string): Input {
  if (!descriptor?.input) throw new FileError("EBADF", name);
  return descriptor.input;
}

export function outputOf(descriptor: Descriptor | undefined, name: string): Output {
  if (!descriptor?.output) throw new FileError("EBADF", name);
  return descriptor.output;
}

/** It also reads what is appended while it is open, so that a `while read` loop can use a file as a queue. */
function fileInput(file: FileNode): Input {
  let position = 0;
  file.wasRead = true;
  const input =
    file.open?.() ??
    new PulledInput("", () => {
      const text = textFrom(file, position);
      position += text.length;
      return text || undefined;
    });
  input.origin = file;
  return input;
}

/** The rest of a large file comes in two pieces if it has just been appended to. */
function textFrom(file: FileNode, position: number): string {
  if (file.content.length <= pieceSize) return file.content.slice(position);
  file.parts ??= { head: file.content, tail: "" };
  const { head, tail } = file.parts;
  return position < head.length ? head.slice(position) : tail.slice(position - head.length);
}

function randomChunk(): string {
  return fromBytes(crypto.getRandomValues(new Uint8Array(deviceChunkSize)));
}
