import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inPackage } from "../../../bash/runtime/package-files.js";
import type { Launch } from "../../config/clients/client.js";
import { isToml, parseDocument, readDocument } from "../../config/document.js";
import { type Edit, editText } from "../../config/edit/edit.js";
import { storedText } from "../../config/edit/file.js";
import { parseOwn } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import { forAnyClient, forClient, readSectionKey } from "../../config/sections.js";
import type { Batch } from "./batches.js";
import { configChanges } from "./config-changes.js";
import { launchOf, swapEdits, swapNeedsOf, wasSwapped } from "./swap.js";

/** All that `init` will write. */
export interface InitPlan {
  /** The new text of our config. */
  text: string;
  /** The changes to the clients' files. */
  edits: Edit[];
  /** The classes of tool that will need approval. */
  asks: string[];
  /** For an entry that names no client. */
  launch: Launch;
  configOf(section: string): Config;
}

async function newConfig(target: string): Promise<string> {
  const templates = inPackage("templates");
  const settings = {
    ...JSON.parse(readFileSync(join(templates, "config.json"), "utf8")),
    $schema: pathToFileURL(join(templates, "config.schema.json")).href,
  };
  const changes = Object.entries(settings).map(([name, value]) => ({ key: [name], value }));
  return isToml(target) ? (await editText(target, "", changes)).text : `${JSON.stringify(settings, null, 2)}\n`;
}

export async function planInit(target: string, batches: Batch[], isSwapping: boolean): Promise<InitPlan> {
  const stored = storedText(target);
  const before = stored ?? (await newConfig(target));
  const document = await (stored === undefined ? parseDocument(target, before) : readDocument(target));
  const [old, oldSections] = parseOwn(document, target);
  const taken = batches.filter(({ servers }) => servers.length > 0);
  const wasAllowed = ({ setup }: Batch): boolean =>
    Object.keys(oldSections)
      .filter((key) => readSectionKey(key).id === setup.client.id)
      .some((key) => forClient(old, oldSections, key).policy.allow?.length);
  const swapNeeds = new Map(
    taken.map((batch) => [batch, isSwapping ? swapNeedsOf(batch, taken, wasAllowed(batch)) : {}]),
  );
  const addedAsks = (batch: Batch): string[] => swapNeeds.get(batch)?.asks ?? [];

  const { text } = await editText(target, before, configChanges(document, taken, isSwapping, addedAsks));
  const written = await parseDocument(target, text.replace(/^\uFEFF/, ""));
  const [config, sections] = parseOwn(written, target);
  const launchFor = ({ mcpServers }: Config, section?: string): Launch =>
    launchOf(
      target,
      [...Object.values(mcpServers), { ...written, mcpServers: undefined, clients: undefined }],
      section,
    );
  const configOf = (section: string): Config =>
    isSwapping ? forClient(config, sections, section) : forAnyClient(config, sections);
  // An entry of an earlier run may need the variables of a new server.
  const swapped = batches.filter((batch) => isSwapping && (taken.includes(batch) || wasSwapped(batch, target)));
  const edits = [
    ...swapped.flatMap((batch) => swapEdits(batch, launchFor(configOf(batch.section), batch.section))),
    ...[...swapNeeds.values()].flatMap((needs) => needs.edits ?? []),
  ];
  const asks = taken.flatMap((batch) => [...(batch.setup.permissions.asks ?? []), ...addedAsks(batch)]);
  return { text, edits, asks, launch: launchFor(config), configOf };
}
