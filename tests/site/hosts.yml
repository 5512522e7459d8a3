---
# The containers. Upstep is given the folder's own inventory instead.
all:
  vars:
    lab_connection: ssh
    lab_image: localhost/upstep-site
    lab_podman_args: [--privileged, --cgroupns=private, --volume=/var/lib/containers]
    lab_units: [openvswitch]
  hosts:
    site-controller-0:
    site-compute-0:
    site-compute-1:
