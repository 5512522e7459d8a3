#!/bin/bash
# site.sh start|stop FOLDER: the hosts of docs/walkthrough.md. `start` gives FOLDER an inventory and two months' folders.
set -euo pipefail
lab=$(realpath "$(dirname "$0")/..") folder=$(realpath "$2")
export CONTAINERS_CONF=${CONTAINERS_CONF:-$lab/containers.conf}
play() { ansible-playbook -i "$lab/walkthrough/hosts.yml" -e "{\"lab_dir\": \"$folder\"}" "$lab/$1.yml"; }

if [ "$1" = stop ]; then
  play destroy
  exit
fi
"$lab/cluster/build.sh"
(
  cd "$lab/walkthrough"
  . ../layers.sh
  build localhost/upstep-walkthrough Containerfile "$(digest Containerfile lab-package.spec ../cluster/Containerfile*)" --network=host
)
mkdir -p "$folder"
cp -rT "$lab/walkthrough/folder" "$folder/config-download"
cp -rT "$lab/walkthrough/folder" "$folder/config-download.previous"
sed -i s/january/december/ "$folder/config-download.previous/global_vars.yaml"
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

# Last month's update, with no waiting.
ANSIBLE_PIPELINING=true ansible-playbook -i "$folder/inventory" upstep.openstack.update -e upstep_id=december \
  -e upstep_health_settle=0 -e "upstep_report=$folder/december/report.json" \
  -e "upstep_config_dir=$folder/config-download.previous"
for host in "${controllers[@]}" cmp-0 cmp-1; do podman exec "$host" ln -sfn january /srv/current; done
# What makes the update fail.
podman exec ctl-1 touch /run/backup.lock
