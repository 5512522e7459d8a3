---
all:
  vars:
    lab_connection: ssh
    lab_files:
      /etc/nova/nova.conf: |
        [DEFAULT]

        [upgrade_levels]
  children:
    controller:
      hosts:
        upstep-demo-controller:
      vars:
        lab_units: [openstack-nova-api, openstack-nova-conductor]
    compute:
      hosts:
        upstep-demo-compute-[1:2]:
      vars:
        lab_units: [openstack-nova-compute]
