#!/bin/sh
# Usage: find.sh [PATH...]
# Prints the real path of each nova.conf: those named, or else those of the known layouts.
if [ $# = 0 ]; then
  for path in /etc/nova/nova.conf /var/lib/config-data/puppet-generated/nova*/etc/nova/nova.conf; do
    [ ! -f "$path" ] || set -- "$@" "$path"
  done
fi
if [ $# = 0 ]; then
  echo "No nova.conf in /etc/nova or /var/lib/config-data/puppet-generated. Name it in nova_upgrade_levels_paths." >&2
  exit 1
fi

for path; do
  if [ ! -f "$path" ]; then
    printf '%s is not a file. Correct nova_upgrade_levels_paths.\n' "$path" >&2
    exit 1
  fi
  readlink -f -- "$path"
done
