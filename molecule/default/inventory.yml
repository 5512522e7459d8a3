---
all:
  vars:
    lab_connection: ssh
    lab_units: [openstack-nova-compute]
    lab_files:
      /etc/nova/nova.conf: |
        [DEFAULT]
  hosts:
    upstep-upgrade-[1:3]:
