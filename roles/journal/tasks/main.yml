---
- name: Read the journal
  upstep.openstack.host_journal:
    operation: status
    workflow: "{{ journal_workflow }}"
    id: "{{ journal_id | string }}"
  become: "{{ lookup('upstep.openstack.setting', 'upstep_become') }}"
  register: __journal_read
  tags: [always]

- name: Set upstep_journal
  ansible.builtin.set_fact:
    upstep_journal: "{{ __journal_read.journal | default(none) }}" # noqa: var-naming[no-role-prefix]
  tags: [always]
