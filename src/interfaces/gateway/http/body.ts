import type { IncomingMessage } from "node:http";
import { joined } from "../../storage/bytes.js";
import { HttpRefusal } from "../limits/refusal.js";

/** Refuses a body over `maxBytes`: unread if its Content-Length says so, or else as soon as it passes the limit. */
export async function readBody(incoming: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const checkSize = (size: number): void => {
    if (size > maxBytes) throw new HttpRefusal(413, `the body is over ${maxBytes} bytes. Nothing was done.`);
  };
  checkSize(Number(incoming.headers["content-length"]));
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Destroying the request would close the connection before the refusal is sent.
    for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof HttpRefusal ? error : new HttpRefusal(400, "the body was cut short. Nothing was done.");
  }
  return joined(chunks);
}
