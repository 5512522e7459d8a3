---
- name: Restore the compute service
  ansible.builtin.include_role:
    name: upstep.openstack.nova_drain
  vars:
    nova_drain_state: restored
  when: "'compute' in nova_host_facts.kinds"
