import type { Maybe } from "../../bash/runtime/maybe.js";

export interface Skill {
  slug: string;
  description?: string;
  instructions: string;
  options?: { allowedToolsNames?: readonly string[] };
}

/** A file that comes with a skill, such as a reference or a script. */
export interface SideFile {
  /** Below the skill's folder, with `/` between the names. */
  readonly path: string;
  /** In bytes, if it is known. */
  readonly size?: number;
  read(signal: AbortSignal): Promise<Uint8Array>;
}

export interface LoadedSkill extends Skill {
  /** Only a skill from a Markdown file has this. Such a skill may have been written for another client. */
  sideFiles?(): Maybe<readonly SideFile[]>;
}

/** A skill whose text may still be on its server. */
export interface RegisteredSkill extends Pick<LoadedSkill, "sideFiles"> {
  readonly slug: string;
  readonly description: string;
  read(signal: AbortSignal): Maybe<string>;
}
