import { isObject, type JsonObject } from "../../../bash/text/json.js";
import { claudeCode } from "./claude-code.js";
import { claudeDesktop } from "./claude-desktop.js";
import type { Client } from "./client.js";
import { cline } from "./cline.js";
import { codex } from "./codex.js";
import { copilotCli } from "./copilot-cli.js";
import { cursor } from "./cursor.js";
import { approvedInEntries, isBare, isWhole, serversKey } from "./entries.js";
import { geminiCli } from "./gemini-cli.js";
import { kiro } from "./kiro.js";
import { openCode } from "./opencode.js";
import { vsCode } from "./vscode.js";
import { windsurf } from "./windsurf.js";
import { zed } from "./zed.js";

/** Any other program that lists servers in the common form. */
export const otherClient: Client = {
  id: "other",
  name: "your client",
  // Every object must be a server, since one among others could be a setting of ours.
  recognises: (document) => isBare(document) && Object.values(document).filter(isObject).every(isWhole),
  places: () => [],
  keyOf: serversKey,
  entry: (entry) => entry,
  permissions: approvedInEntries,
};

/** The order matters: clients recognised by a file's name come before those that are guessed from its keys. */
export const clients: readonly Client[] = [
  ...[codex, cursor, cline, windsurf, kiro, copilotCli, zed],
  ...[claudeDesktop, claudeCode, vsCode, geminiCli, openCode, otherClient],
];

/** The program that wrote the file. None means that the file is ours. */
export function clientOf(document: JsonObject, path: string): Client | undefined {
  // Only our config has these sections, and reading it as another program's would drop their rules.
  if (isObject(document.clients) && !isWhole(document.clients)) return undefined;
  return clients.find((client) => client.recognises(document, path));
}
