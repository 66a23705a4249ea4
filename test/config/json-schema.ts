// Run as `npm run schema`, this writes the published JSON Schema of the config format.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { fileShape } from "../../src/interfaces/config/schema.js";
import { sectionsSchema } from "../../src/interfaces/config/sections.js";
import { httpSchema, stdioSchema } from "../../src/interfaces/config/server-schema.js";

export const schemaFile = new URL("../../templates/config.schema.json", import.meta.url);

export function configJsonSchema() {
  const mcpServers = z.optional(z.record(z.string(), z.union([stdioSchema, httpSchema])));
  const schema = z.toJSONSchema(z.strictObject({ ...fileShape, mcpServers, clients: sectionsSchema }), {
    io: "input",
    target: "draft-7",
  });
  return JSON.parse(JSON.stringify({ title: "mcpsh config", ...schema }));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(schemaFile, `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
}
