import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { ToolDefinition } from "../../src/tools/protocol/source.js";

export const tokensIn = (text: string): number => countTokens(text);

/** What a provider is sent of a tool, as compact JSON. */
export const definitionText = ({ name, description, inputSchema }: ToolDefinition): string =>
  JSON.stringify({ name, description, inputSchema });

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
