#!/bin/sh
# Usage: command.sh TIMEOUT COMMAND
# Repeats COMMAND until it passes. After TIMEOUT seconds it is killed, with its children.

# A file, not our pipes: Ansible would wait on any child that kept those open.
output=$(mktemp) || exit
trap 'rm -f "$output"' EXIT
# shellcheck disable=SC2016
timeout -s KILL "$1" sh -c 'until sh -c "$1" >"$2" 2>&1; do sleep 1; done' retry "$2" "$output" \
  </dev/null >/dev/null 2>&1 && exit

echo "The command did not pass within $1 s. Its last output:" >&2
tail -n 20 "$output" >&2
exit 1
