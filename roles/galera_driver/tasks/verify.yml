---
- name: Wait until the member is Synced, at full size
  upstep.openstack.cluster:
    driver: galera
    operation: whole
