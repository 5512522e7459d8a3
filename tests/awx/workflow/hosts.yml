# Takes the place of the example's inventory/hosts.yml.
all:
  vars:
    lab_connection: ssh
    lab_network: upstep-awx
    lab_files:
      /etc/nova/nova.conf: "[upgrade_levels]\n"
    upstep_health_settle: 0
    upstep_gather_subset: min
Controller:
  hosts:
    upstep-awx-controller-[1:2]:
  vars:
    lab_units: [openstack-nova-api, openstack-nova-conductor]
    upstep_expected_hosts: 2
Compute:
  hosts:
    upstep-awx-canary:
      lab_units: [openstack-nova-compute]
    upstep-awx-compute-[1:2]:
      # Neither unit finishes its first stop until the other is stopping, which takes two jobs at once.
      lab_podman_args: [--volume, "{{ lab_dir }}/meeting:/meeting"]
      lab_units:
        - name: openstack-nova-compute
          extra: |
            ExecStop=/bin/sh -c 'touch /meeting/here-%H; until [ $$(ls /meeting/here-* | wc -l) = 2 ]; do sleep 0.2; done; touch /meeting/met-%H'
            TimeoutStopSec=180
control_plane:
  children:
    Controller:
canary:
  hosts:
    upstep-awx-canary:
cell1:
  hosts:
    upstep-awx-canary:
    upstep-awx-compute-1:
cell2:
  hosts:
    upstep-awx-compute-2:
