#!/bin/sh
# Usage: claim.sh PATH RECORD
# Writes RECORD unless PATH exists, and prints what PATH then holds. Of two at once, only one link succeeds.
set -eu
umask 077
if [ ! -e "$1" ]; then
  mkdir -p "$(dirname "$1")"
  draft=$(mktemp "$1.XXXXXX")
  trap 'rm -f "$draft"' EXIT
  printf '%s\n' "$2" >"$draft"
  ln "$draft" "$1" 2>/dev/null || :
fi
cat "$1"
