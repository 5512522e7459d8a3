---
all:
  vars:
    lab_connection: ssh
    lab_network: upstep-walkthrough
    lab_image: localhost/upstep-walkthrough
Controller:
  hosts:
    ctl-[0:2]:
  vars:
    lab_podman_args: ["--cap-add=NET_ADMIN,NET_RAW", --shm-size=256m]
Compute:
  hosts:
    cmp-[0:1]:
  vars:
    lab_units: [openstack-nova-compute]
