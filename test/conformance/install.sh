#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from git, and uses it as the README says.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MCPSH_HOME=$scratch/home
max_mb=70

tarball=$scratch/$(cd "$checkout" && npm pack --silent --pack-destination "$scratch" | tail -n 1)
for package in "$tarball" "git+file://$checkout"; do
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "type": "module" }' > package.json
  npm install --silent --no-audit --no-fund "$package"

  [[ $(npx mcpsh --demo -c help) == *crm* ]]
  [[ $(npx mcpsh --demo -c 'list_tickets | jq "[range(1e6)] | length"') == 1000000 ]]
  cat > use.ts <<'END'
import { createShell } from "mcpsh";
const shell = await createShell();
// @ts-expect-error: with no types, this would be allowed.
const wrong: number = (await shell.run("echo typed")).stdout;
console.log(wrong);
END
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2022 use.ts
  [[ $(node use.js) == typed ]]

  size_mb=$(du -sm node_modules | cut -f1)
  echo "${package##*/}: works, $size_mb MB installed"
  (( size_mb <= max_mb ))
  [[ -z $(find node_modules -name '*.node' -o -name binding.gyp) ]]
done

npm install --silent --no-audit --no-fund --global --prefix "$scratch/global" "git+file://$checkout"
[[ $("$scratch/global/bin/mcpsh" --demo -c help) == *crm* ]]
echo "a global install from git works"
