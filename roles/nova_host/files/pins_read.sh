#!/bin/sh
# Usage: pins_read.sh SERVICE...   Each is a unit, or ENGINE:CONTAINER.
# Prints the configuration files that each one's process sees, and of their text only what tells the pin.
set -fu

process_of() {
  case $1 in
    docker:* | podman:*) "${1%%:*}" inspect --type container --format '{{.State.Pid}}' "${1#*:}" ;;
    *) systemctl show -p MainPID -- "$1" | cut -d= -f2 ;;
  esac
}

# In a container, nova is the child of a small init.
option() {
  for process in "$pid" $(pgrep -P "$pid" | head -n 1); do
    tr '\0=' '\n\n' <"/proc/$process/cmdline" | awk -v name="$1" 'last == name { print } { last = $0 }' | grep . && return
  done
}

# The process's start is known to a hundredth of a second, and Python needs longer than the margin to reach the file.
is_newer() {
  ticks=$(sed 's/.*) //' "/proc/$pid/stat" | cut -d' ' -f20)
  echo "$(date -r "$1" +%s.%N) $(date +%s.%N) $(cut -d' ' -f1 /proc/uptime) $ticks $(getconf CLK_TCK)" |
    awk '{ exit !($1 > $2 - $3 + $4 / $5 + 0.3) }'
}

for service; do
  echo "service $service"
  case $service in tripleo_*) ! command -v podman >/dev/null || service=podman:$(basename "${service#tripleo_}" .service) ;; esac
  pid=$(process_of "$service")
  [ "${pid:-0}" != 0 ] || continue
  echo runs
  case $service in *:*) root=/proc/$pid/root ;; *) root='' ;; esac
  files=$(option --config-file) || files="/etc/nova/nova.conf /etc/nova/nova-$(basename "${service##*nova?}" .service).conf"
  for folder in $(option --config-dir || echo /etc/nova/nova.conf.d); do
    files="$files $(find "$root$folder/" -maxdepth 1 -name '*.conf' -printf "$folder/%f\n" 2>/dev/null | LC_ALL=C sort)"
  done
  for file in $files; do
    [ -f "$root$file" ] || continue
    echo "file $file"
    # TripleO's containers copy the file as they start, and nothing reaches that copy later.
    case $service in *:*) grep -q ' /etc/nova[ /]' "/proc/$pid/mountinfo" ;; esac && is_newer "$root$file" && echo "newer $file"
    grep -aE '^[^#; ]{0,3}\[|^compute[[:space:]]*[=:]' "$root$file" | tr -d '\r' | sed 's/^/line /'
  done
done
