// How each real client is started for one turn against the scripted model, and how it names an MCP tool.
import { resolve } from "node:path";

const installed = (path) => resolve(".cache/clients/node_modules", path);
const plain = (name) => name.replace(/[^\w-]/g, "_");

export const claudeCode = {
  command: (_, prompt) => [installed("@anthropic-ai/claude-code-linux-x64/claude"), "-p", prompt],
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // As against Anthropic's own address.
    ENABLE_TOOL_SEARCH: "true",
    MCP_CONNECTION_NONBLOCKING: "false",
    // It refuses bypassPermissions to root otherwise.
    IS_SANDBOX: "1",
  }),
  functionOf: (server, tool) => ({ name: `mcp__${plain(server)}__${plain(tool)}` }),
};

export const codex = {
  command: (url, prompt) => [
    installed("@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"),
    ...["exec", "--skip-git-repo-check", "-m", "gpt-5.5", "-c", "model_provider=scripted"],
    ...["-c", `model_providers.scripted={name="scripted",base_url="${url}",wire_api="responses"}`],
    // Or it waits for a catalog on the internet.
    ...["-c", "features.plugins=false", "-c", "analytics.enabled=false", "-c", "mcp_optional_startup_grace_ms=60000"],
    prompt,
  ],
  env: () => ({}),
  functionOf: (server, tool) => ({ namespace: `mcp__${plain(server)}`, name: plain(tool) }),
};

export const geminiCli = {
  command: (_, prompt) => [
    ...[process.execPath, installed("@google/gemini-cli/bundle/gemini.js")],
    ...["-m", "gemini-2.5-flash", "-p", prompt],
  ],
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "none",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
  functionOf: (server, tool) => ({ name: `mcp_${server}_${tool}` }),
};

export const openCode = {
  command: (_, prompt) => [installed("opencode-linux-x64/bin/opencode"), "run", "-m", "scripted/m", prompt],
  env: (baseURL) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      provider: { scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL }, models: { m: {} } } },
      experimental: { continue_loop_on_deny: true },
    }),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  }),
  functionOf: (server, tool) => ({ name: `${plain(server)}_${plain(tool)}` }),
};
