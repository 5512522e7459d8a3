---
- name: Find the hosts that the site excludes
  upstep.openstack.run_control:
    operation: excluded
  run_once: true
  register: __upstep_excluded
  tags: [always]

- name: Leave them alone
  ansible.builtin.meta: end_host
  when: inventory_hostname in __upstep_excluded.hosts
  tags: [always]
