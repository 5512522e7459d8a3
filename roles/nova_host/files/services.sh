#!/bin/sh
# Usage: services.sh [UNIT]
# Prints the state of nova's units as `systemctl show` does, and of its containers in the same form.
set -eu

# By name: a pattern finds only the units that systemd has loaded, which a stopped one need not be.
if [ -d /run/systemd/system ]; then
  systemctl show -p Version >/dev/null
  for kind in conductor scheduler api compute; do
    set -- "$@" "openstack-nova-$kind.service" "nova-$kind.service" "tripleo_nova_$kind.service"
  done
  for unit; do
    systemctl show -p Id -p ActiveState -p UnitFileState -- "$unit" 2>/dev/null || :
    echo
  done
fi

for engine in docker podman; do
  command -v $engine >/dev/null || continue
  if listed=$(timeout 60 $engine ps --all --format '{{.Names}} {{.Status}}' 2>/dev/null); then
    echo "$listed" | while read -r name status _; do
      case $status in Up | Restarting) state=active ;; *) state=inactive ;; esac
      case $name in nova_*) printf 'Id=%s:%s\nActiveState=%s\nUnitFileState=enabled\n\n' $engine "$name" $state ;; esac
    done
  elif ls -d /var/lib/config-data/puppet-generated/nova* >/dev/null 2>&1; then
    printf 'Silent=%s\n\n' $engine
  fi
done
