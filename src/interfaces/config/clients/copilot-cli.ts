import { basename, join } from "node:path";
import { type Client, clientTimeoutMs } from "./client.js";
import { namesAt, passingOn, serversKey, withBareVariables } from "./entries.js";
import { inHome, inProject, isIn, readSettings } from "./files.js";

const inOwnFolder = (file: string): string => join(process.env.COPILOT_HOME || inHome(".copilot"), file);

export const copilotCli: Client = {
  id: "copilot-cli",
  name: "Copilot CLI",
  elicits: true,
  recognises: (_, path) =>
    basename(path) === "mcp-config.json" || (isIn(".github", path) && basename(path) === "mcp.json"),
  places: (folder) => [{ path: inOwnFolder("mcp-config.json") }, ...inProject(folder, ".github/mcp.json")],
  keyOf: serversKey,
  entry: ({ oidc, ...entry }) => ({
    ...withBareVariables(entry),
    ...(oidc === true && { unusable: "it needs a token that only Copilot CLI can issue" }),
  }),
  async permissions() {
    const files = await Promise.all(["config.json", "settings.json"].map(inOwnFolder).map(readSettings));
    const disabled = files.flatMap((file) => [
      ...namesAt(file, "disabledMcpServers"),
      ...namesAt(file, "disabled_mcp_servers"),
    ]);
    return { asks: ["@destructive"], rules: () => [], isOff: (server) => disabled.includes(server) };
  },
  ownEntry: (launch) => ({
    type: "local",
    command: launch.command,
    args: launch.args,
    env: passingOn(launch),
    tools: ["*"],
    timeout: clientTimeoutMs,
  }),
};
