#!/bin/sh
# A trial in which a model does tasks on real servers through the built mcpsh. ROUND is a file's number in rounds/.
#   sh test/trial/trial.sh start ROUND [FOLDER]   starts the servers and prints FOLDER
#   FOLDER/play brief [N]                         what to give a fresh model: all the tasks, or task N alone
#   FOLDER/play call N, FOLDER/play answer N      the player's commands, with the text on stdin
#   FOLDER/play score                             the transcripts and the figures
#   FOLDER/play pages                             the tokens of these servers' help pages, against their JSON
#   FOLDER/play stop
#   sh test/trial/trial.sh check ROUND            solves every task, in a round of its own
set -eu
case ${1-}:${2-} in start:?* | check:?*) ;; *) sed -n '2,9s/^# //p' "$0" >&2; exit 2 ;; esac
folder=$(realpath "${3:-$(mktemp -d /tmp/mcpsh-trial.XXXXXX)}")
mkdir -p "$folder"
[ -z "$(ls -A "$folder")" ] || { echo "$folder is not empty" >&2; exit 2; }
cd "$(dirname "$0")/../.."

nohup sh scripts/postgres.sh node --import tsx test/trial/host.ts "$2" "$folder" >"$folder/log" 2>&1 </dev/null &
until [ -x "$folder/play" ]; do
  kill -0 $! 2>/dev/null || { cat "$folder/log" >&2; exit 1; }
  sleep 0.2
done
[ "$1" = check ] || exec echo "$folder"
trap '"$folder/play" stop >/dev/null; wait; rm -rf "$folder"' EXIT
"$folder/play" solve
