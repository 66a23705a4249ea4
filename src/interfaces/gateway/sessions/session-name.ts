import type { CallToolRequestParams } from "@modelcontextprotocol/server";
import { idOf } from "../../../bash/text/ids.js";

/** How a client names a session: by the older protocol's id, by a key of its own, or by a handle of ours. */
export interface SessionName {
  kind: "id" | "key" | "handle";
  text: string;
  /** One of the people whom a caller serves with one token. */
  endUser?: string;
}

type Meta = CallToolRequestParams["_meta"];

const conversationKeys = ["mcpsh/conversation", "_aiv_conversation_token"];

/**
 * The session that a request names. The app's key comes before the model's handle, so that a model cannot leave its
 * conversation. `connection` is the id of an older client.
 */
export function sessionNameIn(
  meta: Meta,
  handle: unknown,
  connection: SessionName | undefined,
): SessionName | undefined {
  const key = conversationKeys.map((field) => nameOf("key", meta?.[field])).find(Boolean);
  const name = key ?? nameOf("handle", handle) ?? connection;
  const endUser = endUserIn(meta);
  if (!name || !endUser) return name;
  // Each end user of a connection gets a session at their first call, as for a key.
  return { ...name, kind: name.kind === "id" ? "key" : name.kind, endUser };
}

/** AIVAX serves many people with one token. */
export function endUserIn(meta: Meta): string | undefined {
  const id = meta?._aiv_external_user_id;
  return typeof id === "string" || typeof id === "number" ? String(id) : undefined;
}

/** The caller and the end user are part of the id, so no name can lead to someone else's session. */
export function sessionId(subject: string | undefined, { kind, text, endUser }: SessionName): string {
  return idOf("session", subject ?? null, kind, text, ...(endUser ? [endUser] : []));
}

/** Release 0.1 left the end user out of the id. */
export function formerIdOf(subject: string | undefined, name: SessionName): string | undefined {
  return name.endUser && sessionId(subject, { ...name, endUser: undefined });
}

/** Models that must fill in every argument send null or "" for none. */
function nameOf(kind: SessionName["kind"], value: unknown): SessionName | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  return { kind, text: typeof value === "string" ? value : JSON.stringify(value) };
}
