#!/bin/sh
# Usage: leftovers.sh RECORD [PATH...]
# Prints RECORD on one line, then each nova.conf, among PATHs and the known layouts, that has a static pin.
set -eu
[ ! -e "$1" ] || tr -d '\n' <"$1"
echo
shift

for path in /etc/nova/nova.conf /var/lib/config-data/puppet-generated/nova*/etc/nova/nova.conf "$@"; do
  [ -f "$path" ] || continue
  text=$(tr -d "\"'\r" <"$path")
  pin=$(printf '%s\n' "$text" | awk '
    /^[^#; \t]*\[/ { inside = tolower($0) ~ /\[upgrade_levels\]/ }
    inside && sub(/^compute[ \t]*[=:]/, "") { pin = $1 }
    END { print pin }')
  case $pin in "" | auto) ;; *) printf '%s\n' "$path" ;; esac
done
