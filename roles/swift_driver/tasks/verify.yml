---
- name: Wait until its servers answer, with their drives
  upstep.openstack.cluster:
    driver: swift
    operation: whole
