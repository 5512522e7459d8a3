#!/bin/sh
# Usage: units.sh SETTLE TIMEOUT UNIT...
# Fails, naming them, unless the units are active and stay so under one process for SETTLE seconds.
settle=$1
deadline=$(($(date +%s) + $2))
shift 2

# One line. A restart changes the time stamp even where a unit has no main process.
look() {
  systemctl show -p ActiveState -p SubState -p MainPID -p ActiveEnterTimestampMonotonic -- "$1" | sort | tr '\n' ' '
}

unhealthy() {
  printf '%s %s\n' "$1" "$2" >&2
  status=1
}

status=0
seen=
for unit; do
  while state=$(look "$unit"); do
    case $state in
      *SubState=auto-restart*) break ;;
      *ActiveState=activating* | *ActiveState=reloading*) [ "$(date +%s)" -lt "$deadline" ] || break ;;
      *) break ;;
    esac
    sleep 1
  done
  case $state in
    *"ActiveState=active "*) seen="$seen<$unit $state>" ;;
    *) unhealthy "$unit" "is not active: ${state#* }" ;;
  esac
done
[ "$status" = 0 ] || exit 1

sleep "$settle"
for unit; do
  state=$(look "$unit")
  case $seen in
    *"<$unit $state>"*) ;;
    *) unhealthy "$unit" "did not stay up for $settle s: ${state#* }" ;;
  esac
done
exit "$status"
