#!/bin/bash
# Rolls examples/services over three containers with stand-in units. `make demo` sets up, then runs this.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
export ANSIBLE_PIPELINING=true ANSIBLE_DISPLAY_SKIPPED_HOSTS=false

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

for group in controller compute; do
  heading "upstep plan services/$group.yaml"
  upstep plan --hosts "$group" "services/$group.yaml"
done

heading "Before"
show_hosts

for group in controller compute; do
  variables="{\"upstep_services\": [\"services/$group.yaml\"], \"upstep_hosts\": \"$group\"}"
  heading "ansible-playbook upstep.openstack.upgrade -i inventory -e '$variables'"
  ansible-playbook upstep.openstack.upgrade -i inventory -e "$variables"
done

heading "After"
show_hosts
