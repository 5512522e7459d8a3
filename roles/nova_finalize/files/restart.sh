#!/bin/sh
# Usage: restart.sh ENGINE CONTAINER SETTLE
# Fails unless the container then runs, and goes on running for SETTLE seconds without starting again.
set -eu
look() { "$1" inspect --type container --format '{{.State.Status}} since {{.State.StartedAt}}' "$2"; }

# The engine's own ten seconds would kill a service in the middle of its last requests.
"$1" restart --time 60 "$2" </dev/null >/dev/null
before=$(look "$@")
sleep "$3"
after=$(look "$@")
if [ "$after" != "$before" ] || [ "${after%% *}" != running ]; then
  echo "$2 did not stay up for $3 s: it is $after" >&2
  exit 1
fi
