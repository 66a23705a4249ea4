import { SourceError } from "./source.js";

export const methodNotFound = -32601;

/** Its words are not ours, so they may quote anything in the config. */
export class RelayedError extends SourceError {}

/** The server answered, with a JSON-RPC error. */
export class RefusalError extends RelayedError {
  readonly code: number;
  readonly data: unknown;

  constructor(message: string, code: number, data?: unknown) {
    super(message, { sent: true });
    this.code = code;
    this.data = data;
  }
}
