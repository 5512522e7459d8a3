---
services: [pacemaker, pacemaker_remote]
# It manages the other clusters, so it leaves after them.
order: 50
# The unit that runs while a host is in the cluster.
in_cluster: {Pacemaker: pacemaker}
guards: []
# It marks a unit only when it starts one. The CIB also has those that it found running.
runs_units: |
  ls /run/systemd/system/*.d/50-pacemaker.conf | sed 's,.*/\(.*\)\.d/.*,\1,'
  grep -E '<primitive .*class="(systemd|service|lsb)"' /var/lib/pacemaker/cib/cib.xml |
    sed -n 's/.* type="\([^"]*\)".*/\1/p'
# It runs OVN's databases, which convert their files when they start on a new schema.
data_versions: |
  for file in /var/lib/openvswitch/ovn/ovn?b_db.db; do
    head -n 2 "$file" | grep -a . | sed -n "s|.*\"version\":\"\([0-9.]*\)\".*|the schema of ${file##*/}\t\1|p"
  done
