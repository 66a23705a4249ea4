import type { JsonObject } from "../../../bash/text/json.js";
import type { Edit } from "../edit/edit.js";

/** A file of a client. */
export interface SettingsFile {
  path: string;
  /** The project that it belongs to. Without one, it holds for the user everywhere. */
  folder?: string;
  /** Where its servers are, if not where `Client.keyOf` says. */
  key?: string[];
  /** An administrator's file, which is never changed. */
  managed?: boolean;
}

export interface Layer extends SettingsFile {
  key: string[];
  document: JsonObject;
}

/** One of a client's rules, as it bears on one server. */
export interface ClientRule {
  /** A pattern for the server's own tool names. */
  tools: string;
  /** Absent for a setting that mcpsh has no equivalent of. */
  decision?: "allow" | "ask" | "deny";
  /** Names the rule, if it has a condition that mcpsh cannot check. */
  inexact?: string;
}

/** Whether the user has approved an entry in a project's file. It is undefined if the client's settings do not say. */
export type EntryTrust = "approved" | "unapproved" | "ignored" | undefined;

/** What a client's settings say about its servers. */
export interface Permissions {
  /** The first that matches a tool decides. */
  rules(server: string, entry: JsonObject): ClientRule[];
  /** The classes of tool that need approval when no rule decides. */
  asks?: string[];
  isOff?(server: string, entry: JsonObject): boolean;
  standing?(server: string, layer: Layer, entry: JsonObject): EntryTrust;
  /** Why the client would not run mcpsh in place of this server. */
  obstacle?(server: string): string | undefined;
}

/** How a client is to start mcpsh. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** The variables that must reach mcpsh, if they are set. */
  variables: string[];
  /** The ids of the `${input:id}` that its sources use. */
  inputs: string[];
}

/** A client's file in which `init --apply` replaces servers with mcpsh. */
export interface Swap {
  layer: Layer;
  /** Whether the client has approved the project's servers. */
  approved: boolean;
  /** Whether any tool runs there without a prompt. If so, `shell` must too. */
  allowsSome: boolean;
  /** The client's `Permissions.asks`. */
  asks: string[];
}

/** The other changes that a client needs in order to run mcpsh. */
export interface SwapNeeds {
  edits?: Edit[];
  /** The classes of tool that mcpsh must ask about, once the client no longer asks before `shell`. */
  asks?: string[];
}

/** Another program that uses MCP servers. */
export interface Client {
  id: string;
  name: string;
  /** Whether it shows a server's questions to the user. If not, only its own prompts can approve a call. */
  elicits?: boolean;
  /** Whether it runs a tool that no rule names without a prompt. */
  runsUnasked?: boolean;
  /** Whether it sends the model only the names of tools until they are searched for. */
  defersTools?: boolean;
  /** Whether a later file changes single keys of a server, in place of replacing it. */
  mergesEntries?: boolean;
  /** Whether its servers get its whole environment. */
  passesEnvironment?: boolean;
  recognises(document: JsonObject, path: string): boolean;
  /**
   * Its files, lowest precedence first. Without a folder, only the user's. `named` is a file that the user asked for.
   */
  places(folder: string | undefined, named?: string): SettingsFile[] | Promise<SettingsFile[]>;
  keyOf?(document: JsonObject): string[];
  /** An entry with our syntax for variables, and with whatever only this client means by a key. */
  entry(entry: JsonObject, layer: Layer, layers: Layer[]): JsonObject;
  permissions?(layers: Layer[], folder: string | undefined): Permissions | Promise<Permissions>;
  /** Its entry for mcpsh, if that takes more than `command`, `args` and `env`. */
  ownEntry?(launch: Launch): JsonObject;
  swapNeeds?(swap: Swap, layers: Layer[]): SwapNeeds;
}

/** The name of our entry in a client's file. */
export const ownName = "mcpsh";

/** A client must wait longer than the 60 s after which mcpsh answers, and a person may take 5 minutes to approve. */
export const clientTimeoutMs = 420_000;
