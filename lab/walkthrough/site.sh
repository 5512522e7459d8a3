#!/bin/bash
# site.sh start|stop FOLDER: the hosts of docs/walkthrough.md. `start` copies examples/site to FOLDER, with an inventory.
set -euo pipefail
lab=$(realpath "$(dirname "$0")/..") folder=$(realpath "$2")
export CONTAINERS_CONF=${CONTAINERS_CONF:-$lab/containers.conf}
play() { ansible-playbook -i "$lab/walkthrough/hosts.yml" -e "{\"lab_dir\": \"$folder\"}" "$lab/$1.yml"; }

if [ "$1" = stop ]; then
  play destroy
  exit
fi
"$lab/cluster/build.sh"
cp -rT "$lab/../examples/site" "$folder"
play create
cp "$lab/walkthrough/hosts.yml" "$folder/inventory/"

controllers=(ctl-0 ctl-1 ctl-2)
for host in "${controllers[@]}"; do
  podman exec "$host" /opt/lab/corosync "${controllers[@]}"
done
podman exec ctl-0 sh -ec '
  timeout 120 sh -c "until crm_mon -1 | grep -q \"Online: . ctl-0 ctl-1 ctl-2\"; do sleep 1; done"
  pcs property set stonith-enabled=false
  pcs resource create vip ocf:heartbeat:IPaddr2 "ip=$(hostname -I | cut -d. -f1-3).200" cidr_netmask=24 --wait=60'
# What makes the update fail.
podman exec ctl-1 apt-mark hold lab-package
