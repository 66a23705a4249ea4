import * as z from "zod/mini";
import { messageOf } from "../../../bash/runtime/errors.js";
import { isObject, tryJson } from "../../../bash/text/json.js";
import { clip, oneLine } from "../../../bash/text/prose.js";
import { httpFetch } from "../../../tools/protocol/http.js";
import { Secrets } from "../../../tools/sources/secrets.js";

export const keyVariable = "MCPSH_API_KEY";

const tokens = z.catch(z.optional(z.number()), undefined);
const toolCall = z.looseObject({
  id: z.string(),
  function: z.looseObject({ name: z.string(), arguments: z.nullish(z.string()) }),
});
/** Loose, because providers want their own fields, such as signed reasoning, sent back with the message. */
const message = z.looseObject({
  content: z.nullish(z.union([z.string(), z.array(z.looseObject({ text: z.optional(z.string()) }))])),
  tool_calls: z.nullish(z.array(toolCall)),
});
const choice = z.object({ message, finish_reason: z.nullish(z.string()) });
const completionSchema = z.object({
  choices: z.tuple([choice], choice),
  usage: z.nullish(
    z.object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: z.nullish(z.object({ cached_tokens: tokens })),
    }),
  ),
});

export type ChatCompletion = z.output<typeof completionSchema>;
export type ModelMessage = z.output<typeof message>;

export interface EndpointSettings {
  /** The base URL, or that of `/chat/completions`. */
  url: string;
  model: string;
  key?: string;
  timeoutMs: number;
}

/** A Chat Completions endpoint. Nothing is retried, since a retry would hide in the latency. */
export class Endpoint {
  private readonly settings: EndpointSettings;
  private readonly url: URL;
  private readonly secrets = new Secrets();

  constructor(settings: EndpointSettings) {
    const { url, key } = settings;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new Error("--endpoint must be an HTTP address, such as http://127.0.0.1:8000/v1.");
    }
    this.settings = settings;
    this.url = new URL(url);
    if (this.url.username || this.url.password) throw new Error(`--endpoint takes no credentials. Set ${keyVariable}.`);
    if (key && /[^!-~]/.test(key)) throw new Error(`${keyVariable} holds a space or a character that no key has.`);
    this.url.pathname = this.url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
    this.secrets.add("key", key ?? "");
    for (const [name, value] of this.url.searchParams) if (/key|token/i.test(name)) this.secrets.add(name, value);
  }

  /** For any text that came from the endpoint, which may echo the key. */
  hide(text: string): string {
    return this.secrets.hideAll(text);
  }

  async complete(messages: readonly object[], tools: readonly object[]): Promise<ChatCompletion> {
    const { status, body } = await this.post({
      model: this.settings.model,
      messages,
      ...(tools.length > 0 && { tools }),
    });
    // The body of a refusal often quotes part of the key.
    if (status === 401 || status === 403) throw new Error(`HTTP ${status}: not authorized. Check ${keyVariable}.`);
    if (status >= 300 && status < 400) throw new Error(`HTTP ${status}: a redirect. Give its target as --endpoint.`);
    const answer = tryJson(body);
    const error = isObject(answer) ? answer.error : undefined;
    if (status >= 400 || error) {
      const detail = isObject(error) ? error.message : error;
      // Hidden before it is cut, so that no part of the key is left.
      const said = this.hide(typeof detail === "string" ? detail : body);
      throw new Error(`HTTP ${status}: ${clip(oneLine(said), 300) || "no message"}`);
    }
    const parsed = z.safeParse(completionSchema, answer);
    if (parsed.success) return parsed.data;
    const place = parsed.error.issues[0]?.path.join(".");
    throw new Error(`the answer is not a chat completion${place ? ` (at ${place})` : ""}. Check --endpoint.`);
  }

  private async post(request: object): Promise<{ status: number; body: string }> {
    const { key, timeoutMs } = this.settings;
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await httpFetch(this.url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify(request),
        redirect: "manual",
        signal,
      });
      return { status: response.status, body: await response.text() };
    } catch (error) {
      if (signal.aborted) throw new Error(`no answer within ${timeoutMs / 1000} s. Raise --timeout.`);
      const { cause = error } = error as Error;
      throw new Error(`no answer (${this.hide((cause as NodeJS.ErrnoException).code ?? messageOf(cause))}).`);
    }
  }
}
