---
- name: List the other cells
  ansible.builtin.command:
    argv: "{{ nova_host_facts.python }}"
    stdin: "{{ __nova_database_helper }}"
    chdir: /
    expand_argument_vars: false
  register: __nova_database_listed
  changed_when: false
  failed_when: false
  when: nova_host_facts.code.api_database | default(false)

- name: Check the list of cells
  upstep.openstack.nova_check:
    check: cells
    facts:
      code: "{{ nova_host_facts.code | default({}) }}"
      listed: "{{ __nova_database_listed | upstep.openstack.nova_read_probe }}"
