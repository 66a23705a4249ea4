import type { Context } from "../../../bash/command/context.js";
import type { Budget } from "../../../bash/runtime/budget.js";
import { enforce } from "../../../bash/runtime/limits.js";
import type { SavedOutputs } from "../answer/saved-outputs.js";

/** Some of a job's stdout or stderr, or the file that it was moved to. */
export type OutputChunk = { isError: boolean } & ({ text: string } | { path: string });

/** The most that is stored with the session's variables. */
const maxStoredChars = 16 * 1024;
/** Past this, the two streams are no longer kept in the order written. */
const maxChunks = 2000;

/** What a job has printed and nobody has read, up to `outputSize`. */
export class JobOutput {
  /** The characters that are held here, and not in files. */
  size = 0;
  private chunks: OutputChunk[] = [];

  constructor(chunks: OutputChunk[] = []) {
    this.putBack(chunks);
  }

  get isEmpty(): boolean {
    return this.chunks.length === 0;
  }

  write(isError: boolean, text: string, budget: Budget): void {
    if (text === "") return;
    enforce(budget.limits, "outputSize", this.size + text.length);
    this.size += text.length;
    budget.passValue(this.size);
    const last = this.chunks.slice(this.chunks.length < maxChunks ? -1 : -2).find((chunk) => chunk.isError === isError);
    if (last && "text" in last) last.text += text;
    else this.chunks.push({ isError, text });
  }

  take(): OutputChunk[] {
    this.size = 0;
    return this.chunks.splice(0);
  }

  /** For what was taken and never reached its reader. */
  putBack(chunks: readonly OutputChunk[]): void {
    this.chunks = [...chunks, ...this.chunks];
    for (const chunk of chunks) if ("text" in chunk) this.size += chunk.text.length;
  }

  /** Call it at the job's end. Long output goes to files, so that every copy of the session has all of it. */
  settle(outputs: SavedOutputs): void {
    if (this.size <= maxStoredChars) return;
    const chunks = this.take();
    const path = outputs.nextPath();
    for (const isError of [false, true]) {
      const text = chunks.map((chunk) => (chunk.isError === isError && "text" in chunk ? chunk.text : "")).join("");
      const saved = text && outputs.save(isError ? `${path}.err` : path, text);
      if (text) this.chunks.push(saved ? { isError, path: saved } : { isError, text });
      if (!saved) this.size += text.length;
    }
  }

  /** The output to store with the session. If there is too much, its end. */
  stored(): OutputChunk[] {
    let excess = this.size - maxStoredChars;
    if (excess <= 0) return this.chunks.map((chunk) => ({ ...chunk }));
    const note = { isError: true, text: `mcpsh: the first ${excess} characters of this output were not kept.\n` };
    const kept = this.chunks.flatMap((chunk): OutputChunk | [] => {
      if (!("text" in chunk)) return chunk;
      const text = chunk.text.slice(Math.max(0, excess));
      excess -= chunk.text.length;
      return text ? { ...chunk, text } : [];
    });
    return [note, ...kept];
  }
}

export async function printChunks(chunks: readonly OutputChunk[], io: Context): Promise<void> {
  for (const chunk of chunks) {
    if ("path" in chunk && !io.fs.find(chunk.path)) await io.warn(`the job's output in ${chunk.path} has been deleted`);
    else {
      const text = "text" in chunk ? chunk.text : io.fs.readFile(chunk.path);
      await (chunk.isError ? io.printError(text) : io.print(text));
    }
  }
}
