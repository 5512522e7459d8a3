---
- name: Take the node out of standby, if Upstep put it there
  upstep.openstack.cluster:
    driver: pacemaker
    operation: undo
