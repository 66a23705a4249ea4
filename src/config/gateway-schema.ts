import * as z from "zod/mini";

const word = z.string().check(z.minLength(1));

const tokenSchema = z.strictObject({ token: word, subject: word, scopes: z.optional(z.array(word)) });

/** The config keys of `mcpsh serve --http`. */
export const gatewayShape = {
  auth: z.optional(z.strictObject({ tokens: z.optional(z.array(tokenSchema)) })),
  store: z.optional(word),
};
