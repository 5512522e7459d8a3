#!/bin/bash
# Rolls examples/services over three containers with stand-in units. `make demo` sets up, then runs this.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
export ANSIBLE_PIPELINING=true

heading() { printf '\n== %s\n' "$*"; }

# Quiet unless it fails.
lab() {
  ansible-playbook -i "$root/lab/demo/inventory.yml" -e "{\"lab_dir\": \"$work\"}" "$root/lab/$1.yml" &>"$work/log" ||
    { cat "$work/log" >&2 && return 1; }
}

show_hosts() {
  for host in upstep-demo-{controller,compute-1,compute-2}; do
    podman exec --workdir /etc/systemd/system "$host" sh -c '
      echo "$(hostname): $(grep ^compute /etc/nova/nova.conf || echo no pin)"
      for unit in openstack-*.service; do
        echo "  $unit $(systemctl is-active "$unit"), PID $(systemctl show --value -p MainPID "$unit")"
      done'
  done
}

clean_up() {
  heading "Removing the containers"
  lab destroy
  rm -rf "$work"
}

work=$(mktemp -d)
trap clean_up EXIT
heading "Starting three containers"
lab create
cp lab/demo/inventory.yml "$work/inventory/"
# A run leaves its report in the working directory.
cp -r examples/services "$work/"
cd "$work"

heading "upstep plan services/compute.yaml, without the details"
upstep plan services/compute.yaml | grep -E '^[a-z_]+ step [0-9]|^  [A-Z]+ '

heading "Before"
show_hosts

for group in controller compute; do
  heading "upstep init services/$group.yaml --hosts $group, then upstep run upgrade"
  upstep init "services/$group.yaml" --hosts "$group" --id demo >/dev/null
  upstep run upgrade
  rm upstep.yml
done

heading "After"
show_hosts
