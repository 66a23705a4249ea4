#!/bin/sh
# Installs the four real clients under .cache/clients, then runs a command with loopback as its only network.
set -eu
cd "$(dirname "$0")/../.."

if [ "$(uname -sm)" != "Linux x86_64" ] || ! unshare --map-root-user --net true 2>/dev/null; then
  echo "Skipped: the real clients run only on x86-64 Linux, where unshare can take the network away."
  exit 0
fi
command -v ip >/dev/null || { apt-get update -qq && apt-get install -qq --yes --no-install-recommends iproute2; }

clients="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 opencode-ai@1.19.5"
if [ "$(cat .cache/clients/installed 2>/dev/null)" != "$clients" ]; then
  mkdir -p .cache/clients
  npm install --prefix .cache/clients --ignore-scripts --no-audit --no-fund $clients
  echo "$clients" >.cache/clients/installed
fi

exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
