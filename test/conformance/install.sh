#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from git, and uses it as the README says.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MCPSH_HOME=$scratch/home
max_mb=70

add() { npm install --loglevel=error --no-audit --no-fund --prefer-offline "$@" >/dev/null; }

tarball=$scratch/$(cd "$scratch" && npm pack --silent "$checkout")
for package in "git+file://$checkout" "$tarball"; do
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "type": "module" }' > package.json
  add --engine-strict "$package"

  [[ $(node_modules/.bin/mcpsh --demo -c help) == *crm* ]]
  [[ $(node_modules/.bin/mcpsh --demo -c 'list_tickets | jq "[range(1e6)] | length"') == 1000000 ]]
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

add ai@6
cat > adapter.js <<'END'
import { createShell } from "mcpsh";
import { shellTools } from "mcpsh/ai-sdk";
const { shell } = await shellTools(await createShell());
console.log(JSON.stringify(await shell.execute({ command: "echo $((6 * 7))" }, {})));
END
[[ $(node adapter.js) == *42* ]]
echo "an adapter finds its framework"

add --global --prefix "$scratch/global" "$tarball"
[[ $("$scratch/global/bin/mcpsh" --demo -c help) == *crm* ]]
echo "a global install works"
