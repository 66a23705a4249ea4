/** A request that is turned away before anything is done. Its message is for the caller. */
export class HttpRefusal extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function tryLater(status: 429 | 503, cause: string, seconds = 1): HttpRefusal {
  const message = `${cause}. Nothing was run. Try again in ${seconds} s.`;
  return new HttpRefusal(status, message, { "retry-after": String(seconds) });
}
