import type { Maybe } from "../../bash/runtime/maybe.js";

export interface Skill {
  slug: string;
  description?: string;
  instructions: string;
  options?: { allowedToolsNames?: readonly string[] };
}

/** A skill whose text may still be on its server. */
export interface RegisteredSkill {
  readonly slug: string;
  readonly description: string;
  read(signal: AbortSignal): Maybe<string>;
}
