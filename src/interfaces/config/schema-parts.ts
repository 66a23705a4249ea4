import * as z from "zod/mini";
import { longestWaitMs } from "../../bash/runtime/waiting.js";

export const word = z.string().check(z.minLength(1));
export const words = z.optional(z.array(word));
export const text = z.optional(z.string());
export const flag = z.optional(z.boolean());
export const strings = z.optional(z.record(z.string(), z.string()));
export const count = z.int().check(z.positive());
export const milliseconds = z.number().check(z.positive(), z.maximum(longestWaitMs));
export const webUrl = z.url({ protocol: /^https?$/ });

export function callback<T>(): z.ZodMiniCustom<T, T> {
  return z.custom<T>((value) => typeof value === "function", "must be a function");
}
