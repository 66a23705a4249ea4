#!/bin/sh
# Runs a command with MCPSH_TEST_POSTGRES set to a throwaway PostgreSQL cluster on loopback, as in
#   sh scripts/postgres.sh npm test
# As root, it installs Debian's PostgreSQL and PgBouncer if they are missing. PGPORT chooses the port.
set -eu
[ $# -gt 0 ] || { echo "usage: sh scripts/postgres.sh COMMAND [ARG]..." >&2; exit 2; }

programs() { ls -d /usr/lib/postgresql/*/bin/initdb 2>/dev/null | sort -V | tail -n 1 | sed 's,/initdb$,,'; }
PATH=$PATH:/usr/sbin
if [ -z "$(programs)" ] || ! command -v pgbouncer >/dev/null; then
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends postgresql pgbouncer >&2
fi
bin=$(programs)
port=${PGPORT:-$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(String(s.address().port))))')}

folder=$(mktemp -d /tmp/mcpsh-postgres.XXXXXX)
password=$(node -p 'crypto.randomUUID()')
echo "$password" >"$folder/password"
# PostgreSQL refuses to run as root.
owner=
if [ "$(id -u)" = 0 ]; then
  chown -R postgres "$folder"
  owner="setpriv --reuid postgres --regid postgres --init-groups"
fi
admin() { program=$1; shift; (cd "$folder" && $owner "$bin/$program" -D "$folder/data" "$@" >/dev/null); }

trap 'admin pg_ctl stop -m immediate || true; rm -rf "$folder"' EXIT
trap 'exit 130' INT TERM
admin initdb --username mcpsh --pwfile "$folder/password" --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync
admin pg_ctl start --wait --log "$folder/log" -o "-h 127.0.0.1 -p $port -k $folder"

export MCPSH_TEST_POSTGRES="postgres://mcpsh:$password@127.0.0.1:$port/postgres"
echo "MCPSH_TEST_POSTGRES=$MCPSH_TEST_POSTGRES" >&2
"$@"
