import { basename } from "node:path";
import { fieldsOf, isObject, listOf, valueAt } from "../../../bash/text/json.js";
import { inputVariables, literal, mapStrings } from "../../../tools/sources/variables.js";
import type { Client } from "./client.js";
import { hasAny } from "./entries.js";
import { inApplications, inProject, isIn, workspaceOf } from "./files.js";

export const vsCode: Client = {
  id: "vscode",
  name: "VS Code",
  elicits: true,
  recognises: (document, path) =>
    !("mcpServers" in document) &&
    ("servers" in document ||
      isIn(".vscode", path) ||
      (basename(path) === "settings.json" && hasAny(document.mcp, ["servers"]))),
  places: (folder) => [{ path: inApplications("Code/User/mcp.json") }, ...inProject(folder, ".vscode/mcp.json")],
  keyOf: (document) => (isObject(document.mcp) ? ["mcp", "servers"] : ["servers"]),
  entry(entry, { document, key, path }) {
    const inputs = listOf(valueAt(document, [...key.slice(0, -1), "inputs"])).map(fieldsOf);
    const withDefault = (whole: string, id: string): string => {
      const fallback = inputs.find((input) => input.id === id)?.default;
      return typeof fallback === "string" && /^[^}]+$/.test(fallback) ? `\${input:${id}:-${fallback}}` : whole;
    };
    const [editorOnly] = /\$\{(config|command|workspaceFolder):[^}]*\}/.exec(JSON.stringify(entry)) ?? [];
    return {
      // It starts a project's servers in the project.
      ...(isIn(".vscode", path) && entry.command !== undefined && { cwd: literal(workspaceOf(path)) }),
      ...mapStrings(entry, (text) => text.replace(/\$\{input:([^}]+)\}/g, withDefault)),
      ...(editorOnly && { unusable: `only VS Code knows the value of ${editorOnly}` }),
    };
  },
  permissions: () => ({ asks: ["@destructive"], rules: () => [] }),
  ownEntry: ({ command, args, env, inputs }) => ({
    type: "stdio",
    command,
    args,
    env: { ...env, ...Object.fromEntries(inputs.map((id) => [inputVariables(id)[0], `\${input:${id}}`])) },
  }),
};
