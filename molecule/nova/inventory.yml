---
all:
  vars:
    lab_image: localhost/upstep-nova
    lab_connection: ssh
    lab_network: upstep-nova
    upstep_nova_cloud: lab
haproxy:
  hosts:
    nova-infra:
      lab_podman_args: [--network-alias, infra]
Controller:
  hosts:
    nova-ctl1:
    nova-ctl2:
  vars:
    # Notes each of nova's commands, so that the tests can count the database steps.
    upstep_nova_exec: /opt/lab/logged
CellController:
  hosts:
    nova-cell2:
Compute:
  hosts:
    nova-cmp1:
    nova-cmp2:
    nova-cmp3:
    nova-cmp4:
cell2:
  hosts:
    nova-cell2:
    nova-cmp4:
containerised:
  children:
    CellController:
    Compute:
  vars:
    lab_podman_args: [--privileged, --cgroupns=private, --volume=/var/lib/containers, --volume=/var/lib/docker]
