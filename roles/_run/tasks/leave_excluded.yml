---
- name: Find the hosts that the site excludes
  upstep.openstack.run_control:
    operation: scope
  run_once: true
  register: __upstep_scope
  tags: [always]

- name: Leave them alone
  ansible.builtin.meta: end_host
  when: inventory_hostname in __upstep_scope.excluded or inventory_hostname in __upstep_scope.unchosen
  tags: [always]
